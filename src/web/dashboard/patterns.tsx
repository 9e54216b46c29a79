/** Paste a condition, and see it as iffy does: its blocks, their counts, and the nearest common pattern. */

import type { VNode } from "preact";
import { explain, type Explanation } from "../../core/explain.js";
import { linesOf } from "../../core/judging/selection.js";
import { combineKnowledge, withFetchedKnowledge } from "../../core/knowledge/knowledge.js";
import { grouped, percent } from "../../core/numbers.js";
import { defaultSettings } from "../../core/settings.js";
import { SourceFile } from "../../core/source/source-file.js";
import { loadBaseModel } from "../../runtime/base-model.js";
import { loadParser } from "../../runtime/parser.js";
import { fetchTallies } from "../../store/knowledge.js";
import { page, type Reply } from "../pages/reply.js";
import type { VisibleRepository } from "./access.js";
import { Prose, visible } from "./format.js";
import { chosen, chosenRepository, Layout, RepositorySelect, Select, Table, type Visit } from "./layout.js";
import { accountPath } from "./paths.js";

/** The engine runs on the thread that answers webhooks, so what it is given stays small. */
const longestCondition = 2000;

const languages = { cpp: "C++", c: "C" };
const examples = ["lo < x && x < hi", "!count > 5", "flags & MASK == 0", "p != NULL || p->size > 0"];

export async function patternsPage(visit: Visit): Promise<Reply> {
  const { account, fields } = visit;
  const { condition } = fields;
  const repository = chosenRepository(visit);
  const language = chosen(fields.language, languages, "c");
  const isTooLong = (condition?.length ?? 0) > longestCondition;
  const explanations = condition && !isTooLong ? await explainPasted(visit, repository, condition, language) : [];
  return page(
    <Layout visit={visit} tab="patterns" title="Patterns">
      <h1>Patterns</h1>
      <form class="card">
        <div class="field">
          <label for="condition">Condition</label>
          <textarea
            id="condition"
            name="condition"
            rows={3}
            maxlength={longestCondition}
            required
            autocapitalize="off"
            spellcheck={false}
          >
            {condition}
          </textarea>
          <small class="muted">A bare condition, or a few lines with their declarations.</small>
        </div>
        <div class="filters">
          <RepositorySelect visit={visit} />
          <Select name="language" label="Language" chosen={language} options={Object.entries(languages)} />
          <button class="primary">Explain</button>
        </div>
      </form>
      {!condition && (
        <p class="meta">
          Try
          {examples.map((example) => (
            <a href={accountPath(account, "patterns", { repository: fields.repository, condition: example })}>
              <code>{example}</code>
            </a>
          ))}
        </p>
      )}
      {condition && explanations.length === 0 && (
        <div class="callout warning" role="alert">
          <p>
            {isTooLong
              ? `That is longer than ${grouped(longestCondition)} characters.`
              : `iffy found no ${languages[language]} condition in that. Check its brackets, or choose the other language.`}
          </p>
        </div>
      )}
      {explanations.map((explanation) => (
        <Explained explanation={explanation} />
      ))}
    </Layout>,
  );
}

async function explainPasted(
  { context, account }: Visit,
  repository: VisibleRepository,
  text: string,
  language: keyof typeof languages,
): Promise<Explanation[]> {
  const [parser, base] = await Promise.all([loadParser(), loadBaseModel()]);
  const isStatement = /^(else\s+)?(if|while|for|do|return)\b|[;{}]\s*(\/[/*].*)?$/m.test(text);
  // A line copied from a file often ends in the brace that opens its block.
  const unclosed = Math.max(0, text.split("{").length - text.split("}").length);
  const source = `void pasted(void) {\n${isStatement ? text : `if (${text}\n)`}\n;${"}".repeat(unclosed)}}\n`;
  const file = new SourceFile(parser, `pasted.${language}`, language, source);
  // Findings quote macros and declarations, so a private neighbour's count only for someone who may read them.
  const scope = { ...repository, isPrivate: repository.isPrivate && account.seesAll };
  return withFetchedKnowledge(
    (keys) => fetchTallies(context.database, scope, keys),
    (stored) => {
      const knowledge = combineKnowledge(stored, base);
      const lines = new Set(file.conditions.map((condition) => linesOf(file, condition)[0]));
      return [...lines].flatMap((line) =>
        explain(file, line, knowledge, defaultSettings).filter((each) => each.line === line),
      );
    },
  );
}

function Explained({ explanation }: { explanation: Explanation }): VNode {
  const { condition, blocks, score, threshold, nearest, findings } = explanation;
  return (
    <section class="card">
      <div class="heading">
        <h2>
          <code>{visible(condition)}</code>
        </h2>
        <span class={`badge ${score >= threshold ? "warning" : "good"}`}>
          Anomaly score {grouped(Math.round(score))}, {score >= threshold ? "over" : "under"} {grouped(threshold)}
        </span>
      </div>
      <Table label="Blocks">
        <thead>
          <tr>
            <th>Block</th>
            <th class="wide">Kind</th>
            <th>Pattern</th>
            <th class="number">Here</th>
            <th class="number">Base model</th>
            <th class="number wide">Score</th>
          </tr>
        </thead>
        <tbody>
          {blocks.map((block) => (
            <tr>
              <th scope="row">
                <code>{visible(block.text)}</code>
              </th>
              <td class="wide">{block.kind}</td>
              <td>
                <code>{visible(block.pattern)}</code>
              </td>
              <td class="number">{grouped(block.count)}</td>
              <td class="number">{grouped(block.baseCount)}</td>
              <td class="number wide">{grouped(Math.round(block.score))}</td>
            </tr>
          ))}
        </tbody>
      </Table>
      <h3>Nearest common pattern</h3>
      {nearest ? (
        <p>
          <code>{visible(nearest.text)}</code> has the pattern <code>{visible(nearest.pattern)}</code>, seen{" "}
          {grouped(nearest.count)} times.
        </p>
      ) : (
        <p class="muted">No small edit leads to a much more common pattern.</p>
      )}
      <h3>What the rules say</h3>
      {findings.length === 0 && <p class="muted">Nothing.</p>}
      {findings.map(({ message, rule, confidence, evidence }) => (
        <div class="change">
          <p>
            <Prose text={message} />
          </p>
          <p class="meta">
            <span>{rule}</span>
            <span>{percent(confidence)} confidence</span>
            {evidence && (
              <span>
                <Prose text={evidence} />
              </span>
            )}
          </p>
        </div>
      ))}
    </section>
  );
}
