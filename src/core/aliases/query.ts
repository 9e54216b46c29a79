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
import { Memory, OverBudget, withinBudget } from "./memory.js";
import { forkAll, Path } from "./paths.js";
import { Program } from "./program.js";
import { areEqual, type Value } from "./values.js";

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

/** In steps. A function on its own is the quick first try, and the fallback once the larger budget is spent. */
const budgets = { fromCallers: 8_000_000, inFunction: 2_000_000 };
const mostPaths = 16;

export function aliasVerdict({ file, headers, line, pointers }: AliasQuestion): AliasVerdict {
  const query = new Query(new Program(file, headers), pointAt(file, line), pointers);
  const alone = query.inFunction({ followed: new Map(), mostPaths: 1 });
  if (alone === "must" || alone === "no") return alone;
  let outcome = query.fromCallers({});
  if (outcome === "not reached") outcome = query.fromCallers({ takesAllBranches: true });
  if (!isVerdict(outcome)) outcome = query.inFunction({});
  return isVerdict(outcome) ? outcome : "may";
}

type Outcome = AliasVerdict | "not reached" | "over budget";

function isVerdict(outcome: Outcome): outcome is AliasVerdict {
  return outcome !== "not reached" && outcome !== "over budget";
}

/** One question, which can be put to more or less of the program. */
class Query {
  private readonly asked: Scope;
  private readonly scope: Scope;
  private readonly pointers: Expression[];
  private memory!: Memory;
  private verdict: AliasVerdict | undefined;

  constructor(
    private readonly program: Program,
    private readonly point: Point,
    pointers: string[],
  ) {
    this.asked = program.scopes.of(point.extent);
    this.scope = new Scope(this.asked.names, this.asked.body, undefined, point.token);
    this.pointers = pointers.map((text) => parsePointer(this.scope, text));
  }

  /** For any caller. */
  inFunction(options: Partial<Run>): Outcome {
    return this.attempt(budgets.inFunction, () => this.runFrom(this.asked, { takesAllBranches: true, ...options }));
  }

  fromCallers(options: Partial<Run>): Outcome {
    const { main } = this.program;
    return this.attempt(budgets.fromCallers, () => {
      if (main) this.runFrom(main, options);
      // A program that runs no code but its own and the standard library's is all there is.
      if (main && this.memory.effects.every(({ kind }) => kind !== "clobber")) return;
      for (const entry of this.program.entriesTo(this.point.extent).filter((each) => each !== main)) {
        this.memory = this.memory.successor();
        this.runFrom(entry, options);
      }
    });
  }

  private attempt(budget: number, work: () => void): Outcome {
    this.verdict = undefined;
    this.memory = new Memory(budget);
    const isFinished = withinBudget(work);
    return isFinished || this.verdict === "may" ? (this.verdict ?? "not reached") : "over budget";
  }

  private runFrom(entry: Scope, options: Partial<Run>): void {
    const { program, memory } = this;
    const { layouts, followed } = program;
    const observer: Observer = { reach: this.reach.bind(this) };
    const behaviourOf: Run["behaviourOf"] = (name) => (followed.has(name) ? undefined : standardBehaviour(name));
    const common = { layouts, followed, observer, memory, mostPaths, behaviourOf };
    const run: Run = { ...common, takesAllBranches: false, globals: new Map(), ...options };
    const path = new Path(memory.start);
    if (entry === program.main && run.followed === followed) program.start(run, path);
    enterFromOutside(run, entry, path);
  }

  private reach(statement: Statement, ending: boolean, paths: Path[], { run, caller, chain, variables }: Frame): void {
    if (statement !== this.point.statement || ending !== this.point.ending) return;
    const frame = new Frame(run, this.scope, caller, chain, variables);
    for (const path of forkAll(paths)) {
      const [one, other] = this.pointers.map((pointer) => evaluate(frame, pointer, path)) as [Value, Value];
      const isEqual = areEqual(one, other) ?? path.outcomes.get(equalityKey(one, other));
      const verdict = isEqual ? "must" : "no";
      this.verdict = isEqual === undefined || verdict !== (this.verdict ?? verdict) ? "may" : verdict;
      // No later path can undo that, so the rest of the run is not worth a step.
      if (this.verdict === "may") throw new OverBudget();
    }
  }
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
