/** Expands the macros whose text is an expression on its own. Others are left to be calls or constants. */

import type { Macro } from "../../meaning/definitions.js";
import { isLoose } from "../../meaning/loose-macros.js";
import { type Call, type Expression, type Name, outerTextOf } from "../../syntax/tree.js";
import { Undecidable } from "../terms/term.js";
import type { Run } from "./run.js";

const longestExpansion = 2000;
const expansions = new WeakMap<Expression, { macro: Macro; body: Expression | undefined }>();

/** Undefined unless the name or the call is such a macro. */
export function withExpansion<Result>(
  run: Run,
  use: Name | Call,
  work: (body: Expression) => Result,
): Result | undefined {
  const name = use.kind === "call" ? use.callee : use;
  if (name.kind !== "name" || run.local(name.name)) return undefined;
  const macro = run.frame.scope.macroOf(name);
  // `MAX(MAX(a, b), c)` expands twice; a macro that names itself does not.
  if (!macro || macro.conditional || run.expanding.filter((outer) => outer === macro).length > 6) return undefined;
  let expansion = expansions.get(use);
  if (expansion?.macro !== macro)
    expansions.set(use, (expansion = { macro, body: expand(run, macro, name.name, use) }));
  if (!expansion.body) return undefined;
  run.expanding.push(macro);
  const result = work(expansion.body);
  run.expanding.pop();
  return result;
}

function expand({ program }: Run, { parameters, text }: Macro, name: string, use: Name | Call): Expression | undefined {
  const args = use.kind === "call" ? use.args : undefined;
  const isUnusual = /#|\.\.\.|__(?:LINE|COUNTER|VA_ARGS)__/.test(text) || text.split(/\W+/).includes(name);
  if (isUnusual || parameters?.length !== args?.length) return undefined;
  const expanded = text.replace(/"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\w+/g, (word) => {
    const argument = args?.[parameters!.indexOf(word)];
    return argument ? ` ${outerTextOf(argument)} ` : word;
  });
  if (expanded.length > longestExpansion) return undefined;
  const body = program.file.parser.parseText(expanded, program.file.tokens.language);
  if (body && isLoose(body) && !standsAlone(use)) throw new Undecidable(`the macro \`${name}\` lacks parentheses`);
  return body;
}

function standsAlone({ tokens, first, last, parens }: Expression): boolean {
  return (
    parens > 0 ||
    (/^(?:[([,;{}=]|return|)$/.test(first > 0 ? tokens.word(first - 1) : "?") &&
      /^[)\],;]$/.test(tokens.word(last + 1)))
  );
}
