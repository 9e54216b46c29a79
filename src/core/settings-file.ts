/** Reads `.github/iffy.yml`. A mistake costs only the key or entry that holds it, and is reported with its cause. */

import { parseDocument } from "yaml";
import { z } from "zod";
import { Allow, Demote, Flag, Weight } from "./heuristics/entries.js";
import { customRule } from "./heuristics/heuristics.js";
import { expressionProblems } from "./heuristics/match.js";
import { rules } from "./rules/index.js";
import { defaultSettings, type Settings } from "./settings.js";
import type { Parser } from "./syntax/parser.js";

/** The repository's values replace the organisation's, and its lists add to them. Problems are plain text. */
export function parseSettings(
  parser: Parser,
  repositoryYaml?: string,
  organisationYaml?: string,
): { settings: Settings; problems: string[] } {
  const problems: string[] = [];
  const schema = settingsSchema(parser);
  const shared = readFile(schema, organisationYaml, (problem) => problems.push(`the organisation's ${problem}`));
  const own = readFile(schema, repositoryYaml, (problem) => problems.push(problem));
  return { settings: layer(layer(defaultSettings, shared), own), problems };
}

const RuleState = z.union([z.enum(["on", "off", "check-run"]), z.boolean().transform((on) => (on ? "on" : "off"))], {
  error: "expected on, off or check-run",
});

const ruleNames = new Set([...rules.map((rule) => rule.name), customRule]);

function checkRuleKeys(states: Record<string, unknown>, context: z.RefinementCtx): void {
  for (const name of Object.keys(states)) checkRule(name, [name], context);
}

function checkRule(name: string | undefined, path: string[], context: z.RefinementCtx): void {
  if (name !== undefined && !ruleNames.has(name))
    context.addIssue({ code: "custom", path, message: "no rule has this name" });
}

function isMapping(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function settingsSchema(parser: Parser): z.ZodType<Partial<Settings>> {
  const checkEntry = (entry: Partial<Allow & Flag>, context: z.RefinementCtx): void => {
    checkRule(entry.rule, ["rule"], context);
    for (const [key, message] of expressionProblems(parser, entry))
      context.addIssue({ code: "custom", path: [key], message });
  };
  return z
    .strictObject({
      ignore: z.array(z.string().min(1)),
      rules: z.record(z.string(), RuleState).superRefine(checkRuleKeys, { when: ({ value }) => isMapping(value) }),
      confidence: z.number().min(0).max(1),
      maxComments: z.int().min(0).max(50),
      drafts: z.boolean(),
      review: z.enum(["automatic", "on-demand"]),
      report: z.enum(["comments", "check-run"]),
      failOnFindings: z.boolean(),
      target: z.strictObject({ bits: z.literal([32, 64]), char: z.enum(["signed", "unsigned"]) }).partial(),
      allow: z.array(Allow.superRefine(checkEntry)),
      demote: z.array(Demote.superRefine(checkEntry)),
      flag: z.array(Flag.superRefine(checkEntry)),
      weights: z.array(Weight.superRefine(checkEntry)),
    })
    .partial();
}

function layer(under: Settings, over: Partial<Settings>): Settings {
  return {
    ...under,
    ...over,
    ...(over.target && { target: { ...under.target, ...over.target } }),
    rules: { ...under.rules, ...over.rules },
    ignore: [...under.ignore, ...(over.ignore ?? [])],
    allow: [...under.allow, ...(over.allow ?? [])],
    demote: [...under.demote, ...(over.demote ?? [])],
    flag: [...under.flag, ...(over.flag ?? [])],
    weights: [...under.weights, ...(over.weights ?? [])],
  };
}

function readFile(
  schema: z.ZodType<Partial<Settings>>,
  yaml: string | undefined,
  report: (problem: string) => void,
): Partial<Settings> {
  const content = readYaml(yaml ?? "", report);
  const result = schema.safeParse(content);
  if (result.success) return result.data;

  const mistakes = result.error.issues.flatMap((issue) =>
    issue.code === "unrecognized_keys"
      ? issue.keys.map((key) => ({ path: [...issue.path, key], cause: "unknown key" }))
      : [{ path: issue.path, cause: issue.message.replace(/^Invalid (input|option): /, "") }],
  );
  for (const { path, cause } of mistakes) report(`${describePath(path)}: ${cause}`);
  // A whole entry goes with its mistake: without a misspelt `path`, an `allow` would silence more than was meant.
  const faulty = new Set(mistakes.map(({ path }) => path.slice(0, 2).join("\0")));
  const valid = Object.entries(content)
    .filter(([key]) => !faulty.has(key))
    .map(([key, value]) => [key, withoutMembers(value, (member) => faulty.has(`${key}\0${member}`))]);
  return schema.parse(Object.fromEntries(valid));
}

function readYaml(yaml: string, report: (problem: string) => void): Record<string, unknown> {
  try {
    const document = parseDocument(yaml);
    // An unquoted `!ready($x)` is a YAML tag, which only warns and would lose the `!`.
    const [fault] = [...document.errors, ...document.warnings];
    if (fault) throw fault;
    const content: unknown = document.toJS() ?? {};
    if (!isMapping(content)) throw new Error("expected lines of key: value");
    // A key whose entries are all commented out is null.
    return Object.fromEntries(Object.entries(content).filter(([, value]) => value !== null));
  } catch (error) {
    report(`settings were not read: ${(error as Error).message.replace(/:?\n.*/s, "")}`);
    return {};
  }
}

function withoutMembers(value: unknown, isFaulty: (member: string | number) => boolean): unknown {
  if (Array.isArray(value)) return value.filter((_, index) => !isFaulty(index));
  if (!isMapping(value)) return value;
  return Object.fromEntries(Object.entries(value).filter(([key]) => !isFaulty(key)));
}

function describePath(path: PropertyKey[]): string {
  return path
    .map((step, depth) => (typeof step === "number" ? `[${step}]` : `${depth > 0 ? "." : ""}${String(step)}`))
    .join("");
}
