/**
 * Whether two pointers hold the same address just before a line runs. "must" and "no" hold on every run that gets
 * there; whatever is not proved is "may".
 */

import { Scope } from "../meaning/scope.js";
import type { SourceFile } from "../source/source-file.js";
import { isConstantName, isNull } from "../syntax/forms.js";
import type { FunctionExtent } from "../syntax/outline.js";
import type { Statement } from "../syntax/statements.js";
import { T } from "../syntax/token-kinds.js";
import { type Expression, partsOf } from "../syntax/tree.js";
import { equalityKey } from "./branches.js";
import { evaluate } from "./expressions.js";
import { Frame, type Observer, type Run } from "./frame.js";
import { enterFromOutside } from "./functions.js";
import { standardBehaviour } from "./library.js";
import { Memory, withinBudget } from "./memory.js";
import { Path } from "./paths.js";
import { Program } from "./program.js";
import { areEqual } from "./values.js";

export type AliasVerdict = "must" | "may" | "no";

export interface AliasQuestion {
  file: SourceFile;
  /** What it includes, for types, macros and inline functions. */
  headers: SourceFile[];
  line: number;
  pointers: [string, string];
}

interface Point {
  extent: FunctionExtent;
  statement: Statement;
  ending: boolean;
  token: number;
}

const budget = 8_000_000;
const mostPaths = 16;

export function aliasVerdict({ file, headers, line, pointers }: AliasQuestion): AliasVerdict {
  const point = pointAt(file, line);
  const program = new Program(file, headers);
  const asked = program.scopes.of(point.extent);
  const scope = new Scope(asked.names, asked.body, undefined, point.token);
  const [one, other] = [parsePointer(scope, pointers[0]), parsePointer(scope, pointers[1])];

  const outcomes = new Set<boolean | undefined>();
  const observer: Observer = {
    reach(statement, ending, paths, { run, caller, chain, variables }) {
      if (statement !== point.statement || ending !== point.ending) return;
      const frame = new Frame(run, scope, caller, chain, variables);
      for (const path of paths.map((each) => each.fork())) {
        const [a, b] = [evaluate(frame, one, path), evaluate(frame, other, path)];
        outcomes.add(areEqual(a, b) ?? path.outcomes.get(equalityKey(a, b)));
      }
    },
  };
  let memory = new Memory(budget);
  const runFrom = (entry: Scope, options: Partial<Run>): void => {
    const { layouts, followed } = program;
    const common = { layouts, followed, observer, memory, mostPaths, behaviourOf: standardBehaviour };
    const run: Run = { ...common, takesAllBranches: false, globals: new Map(), ...options };
    const path = new Path(memory.start);
    if (entry === program.main && run.followed === followed) program.start(run, path);
    enterFromOutside(run, entry, path);
  };
  const runFromCallers = (options: Partial<Run>): void => {
    if (program.main) runFrom(program.main, options);
    // A program that runs no code but its own and the standard library's is all there is.
    if (program.main && memory.effects.every(({ kind }) => kind !== "clobber")) return;
    for (const entry of program.entriesTo(point.extent).filter((each) => each !== program.main)) {
      memory = memory.successor();
      runFrom(entry, options);
    }
  };

  // Each is tried if the one before was over budget or did not reach the line.
  const attempts = [
    () => runFromCallers({}),
    () => runFromCallers({ takesAllBranches: true }),
    () => runFrom(asked, { takesAllBranches: true }),
    () => runFrom(asked, { takesAllBranches: true, followed: new Map(), mostPaths: 1 }),
  ];
  for (const attempt of attempts) {
    outcomes.clear();
    memory = new Memory(budget);
    if (!withinBudget(attempt) || outcomes.size === 0) continue;
    return outcomes.size > 1 || outcomes.has(undefined) ? "may" : outcomes.has(true) ? "must" : "no";
  }
  return "may";
}

/** The statement that the line starts or goes on with. For a line without code, the next one that has some. */
function pointAt(file: SourceFile, line: number): Point {
  const { tokens } = file;
  const { start, end } = file.lineRange(line);
  let token = 0;
  while (token < tokens.count && tokens.end(token) <= start) token++;
  const extent = file.outline.functions.find(
    ({ first, body }) => tokens.start(first) <= end && token <= tokens.partner(body),
  );
  if (!extent) throw new Error(`line ${line} is not in a function`);
  token = Math.max(extent.body, tokens.kind(token) === T.Else ? token + 1 : token);
  let statement = file.bodyOf(extent).statementAt(token);
  // The `while` of a `do` runs after its body.
  if (statement.kind === "do" && token > statement.first) {
    statement = statement.children[0]!;
    token = statement.last;
  }
  const ending = statement.kind === "block" && token === statement.last;
  return { extent, statement, ending, token: ending ? token : statement.first };
}

function parsePointer(scope: Scope, text: string): Expression {
  const { parser, tokens } = scope.names.file;
  const expression = parser.parseText(text, tokens.language);
  if (!expression) throw new Error(`"${text}" is not an expression`);
  const isKnown = (name: Expression & { kind: "name" }): boolean =>
    isNull(name) || name.name === "this" || isConstantName(name.name) || scope.definitionsOf(name).length > 0;
  for (const part of partsOf(expression)) {
    if (part.kind === "name" && !isKnown(part) && scope.body!.mentionsOf(part.name).length === 0)
      throw new Error(`nothing named "${part.name}" is declared there`);
  }
  return expression;
}
