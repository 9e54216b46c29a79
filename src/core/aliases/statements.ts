/** Runs a function's statements over the paths that reach them. Code that is not understood is assumed to do anything. */

import { isBraced } from "../constructs/braces.js";
import { casesIn, defaultAmong } from "../constructs/labels.js";
import type { FunctionBody } from "../syntax/function-body.js";
import { headerOf } from "../syntax/locate.js";
import type { Statement } from "../syntax/statements.js";
import { T } from "../syntax/token-kinds.js";
import type { Expression } from "../syntax/tree.js";
import { type Sides, splitAll } from "./branches.js";
import { evaluate } from "./expressions.js";
import type { Frame } from "./frame.js";
import { initialise } from "./initialisers.js";
import { forkAll, mergeAll, Path, thin } from "./paths.js";
import { addressOf } from "./places.js";
import { Summary } from "./summary.js";
import type { Value } from "./values.js";

export interface Exit {
  path: Path;
  value: Value;
}

const soundsLikeJump = /return|goto|assert|abort|exit|fatal|panic|throw|^die/i;
/** A macro's text ends with `@` where it was cut short. */
const jumps = /\b(?:return|goto|break|continue|throw)\b|@$/;

export class Flow {
  private readonly body: FunctionBody;
  private readonly exits: Exit[] = [];
  private readonly gotos = new Map<string, Path[]>();
  private breaks: Path[] = [];
  private continues: Path[] = [];
  /** What enters at each `case` of the innermost `switch`. */
  private selected: Path[] = [];

  constructor(private readonly frame: Frame) {
    this.body = frame.scope.body!;
  }

  runBody(start: Path): Exit[] {
    for (const path of this.run(this.body.root, [start])) this.exits.push({ path, value: this.frame.memory.blank() });
    return this.exits;
  }

  /** It runs even with no paths, since a label within may have some. */
  private run(statement: Statement, arriving: Path[]): Path[] {
    const { run, memory } = this.frame;
    const paths = this.withJumpsTo(statement, arriving);
    memory.spend(1);
    if (paths.length === 0 && statement.children.length === 0) return paths;
    run.observer.reach?.(statement, false, paths, this.frame);
    return thin(memory, this.execute(statement, paths), run.mostPaths);
  }

  private execute(statement: Statement, paths: Path[]): Path[] {
    const { tokens } = this.body;
    const [first, second] = statement.children;
    switch (statement.kind) {
      case "block":
        return this.runBlock(statement, paths);
      case "if": {
        const [yes, no] = this.test(statement, this.start(statement, paths));
        return [...this.run(first!, yes), ...(second ? this.run(second, no) : no)];
      }
      case "while":
      case "do":
      case "for":
        return this.runLoop(statement, statement.kind === "for" ? this.start(statement, paths) : paths);
      case "switch":
        return this.runSwitch(statement, paths);
      case "other-compound":
        return tokens.kind(statement.first) === T.Try ? this.runTry(statement, paths) : this.runLoop(statement, paths);
      case "return":
        for (const path of paths) this.exits.push({ value: this.returned(statement, path), path });
        return [];
      case "goto": {
        const label = tokens.word(statement.first + 1);
        this.gotos.set(label, [...(this.gotos.get(label) ?? []), ...paths]);
        return [];
      }
      case "break":
      case "continue":
        (statement.kind === "break" ? this.breaks : this.continues).push(...paths);
        return [];
      case "simple":
      case "unread":
        return this.runSimple(statement, paths);
      default:
        return paths;
    }
  }

  private withJumpsTo(statement: Statement, paths: Path[]): Path[] {
    if (statement.kind === "case") return [...paths, ...forkAll(this.selected)];
    if (statement.kind !== "label") return paths;
    const { tokens, root } = this.body;
    const { memory } = this.frame;
    const label = tokens.word(statement.first);
    const all = [...paths, ...(this.gotos.get(label) ?? [])];
    this.gotos.delete(label);
    const jumpsBack = (mention: number): boolean =>
      tokens.kind(mention - 1) === T.And || (mention > statement.first && tokens.kind(mention - 1) === T.Goto);
    if (!this.body.mentionsOf(label).some(jumpsBack)) return all;
    // Whatever follows may have run already. If only that leads here, what came before is not known either.
    const again = all.length > 0 ? mergeAll(memory, all) : new Path(memory.start);
    this.frame.forget({ tokens, first: all.length > 0 ? statement.first : root.first, last: root.last }, again);
    again.marks = [];
    return [again];
  }

  private runBlock(block: Statement, arriving: Path[]): Path[] {
    const { frame, body } = this;
    let paths = arriving;
    /** Any stretch between two `#if` lines may be left out of a build. */
    let skipping: Path[] = [];
    const passDirectives = (after: number, before: number): void => {
      if (!body.tokens.crossesDirective(after, before)) return;
      const all = thin(frame.memory, [...paths, ...skipping], 1);
      const isLast = !body.tokens.crossesDirective(before, block.last);
      [paths, skipping] = isLast ? [all, []] : [forkAll(all, 0.5), forkAll(all, 0.5)];
    };
    let previous = block.first;
    for (const statement of block.children) {
      passDirectives(previous, statement.first);
      paths = this.run(statement, paths);
      previous = statement.last;
    }
    passDirectives(previous, block.last);
    paths.push(...skipping);
    frame.run.observer.reach?.(block, true, paths, frame);
    const hasDestructor = (statement: Statement): boolean =>
      body.declarationsOf(statement).some(({ type }) => frame.isClass(frame.scope.resolve(type)));
    if (frame.scope.isCpp && paths.length > 0 && block.children.some(hasDestructor))
      for (const path of paths) path.moment = frame.memory.clobber(path.moment);
    return paths;
  }

  private runSimple(statement: Statement, paths: Path[]): Path[] {
    const { body, frame } = this;
    const isRead = statement.kind === "simple" && !body.tokens.crossesDirective(statement.first, statement.last);
    if (isRead && this.declare(statement, paths)) return paths;
    const expression = isRead ? body.expressionOf(statement) : undefined;
    if (!expression && body.tokens.is(statement.first, "throw")) return [];
    for (const path of paths) {
      // A name on its own is a macro.
      if (expression && expression.kind !== "name") evaluate(frame, expression, path);
      else this.forget(statement.first, statement.last, path);
      if (this.mayNotReturn(statement, expression)) path.share /= 2;
    }
    return paths;
  }

  /** A call that ends a branch may be a `die()`, or a macro that jumps. */
  private mayNotReturn({ parent, position }: Statement, expression: Expression | undefined): boolean {
    if (!expression || expression.kind === "name") return true;
    if (expression.kind !== "call" || expression.callee.kind !== "name") return false;
    const next = parent?.kind === "block" ? parent.children[position + 1] : undefined;
    // Clean-up code runs on from one label to the next.
    const isCleanUp =
      next?.kind === "label" && parent!.children.slice(0, position).some(({ kind }) => kind === "label");
    const isLast = !isCleanUp && (!next || next.kind === "case" || next.kind === "label" || next.kind === "break");
    const { name } = expression.callee;
    if (this.frame.run.behaviourOf(name)) return false;
    if (isLast || !/[a-z]/.test(name) || soundsLikeJump.test(name)) return true;
    return this.frame.scope
      .definitionsOf(expression.callee)
      .some((each) => each.kind === "macro" && jumps.test(each.text));
  }

  /** False if the statement declares nothing. */
  private declare(statement: Statement, paths: Path[]): boolean {
    const declarations = this.body.declarationsOf(statement);
    for (const declaration of declarations) {
      const { qualifiers, type, initial } = declaration;
      const isAutomatic = !qualifiers.some((word) => word === "static" || word === "extern" || word === "typedef");
      if (!isAutomatic || type.kind === "function") continue;
      const address = this.frame.declare(declaration, initial && isBraced(initial) ? "zero" : "blank");
      for (const path of paths) initialise(this.frame, declaration, address, path);
    }
    return declarations.length > 0;
  }

  /** What the parentheses of a statement do before its test. */
  private start(statement: Statement, paths: Path[]): Path[] {
    const { start } = this.body.clausesOf(statement);
    if (start) for (const path of paths) evaluate(this.frame, start, path);
    else if (paths.length > 0) this.declare(statement, paths);
    return paths;
  }

  private test(statement: Statement, paths: Path[]): Sides {
    const { tokens } = this.body;
    const { header, kind, first } = statement;
    if (paths.length === 0) return [[], []];
    const isWhole = header >= 0 && !tokens.crossesDirective(header, tokens.partner(header));
    const test = isWhole ? this.body.expressionOf(statement) : undefined;
    if (test) return splitAll(this.frame, test, paths);
    const range = kind === "for" ? headerOf(tokens, first) : undefined;
    if (range && range[0] > range[1]) return [paths, []];
    const [from, to] = header < 0 ? [first, first] : [header, tokens.partner(header)];
    for (const path of paths) this.forget(from, to, path);
    return [forkAll(paths, 0.5), forkAll(paths, 0.5)];
  }

  /** The first pass runs as it is. All later ones are run as one, from the summary of what passes can do. */
  private runLoop(loop: Statement, arriving: Path[]): Path[] {
    const { memory } = this.frame;
    const outer = { breaks: this.breaks, continues: this.continues };
    this.breaks = [];
    const summary = new Summary(memory);
    const groups = thin(memory, this.runPass(loop, arriving), 1);
    summary.update();
    for (let isGrowing = groups.length > 0; isGrowing;) {
      const lastPasses = groups.map((group) => this.runLaterPass(loop, group, summary));
      isGrowing = summary.update();
      // What would still go round leaves in the end.
      if (!isGrowing) groups.forEach(({ share }, index) => lastPasses[index] && (lastPasses[index].share += share));
    }
    const leaving = this.breaks;
    Object.assign(this, outer);
    return leaving;
  }

  /** Leaves the group with the share that goes round again, and gives a path that left with its marks. */
  private runLaterPass(loop: Statement, group: Path, summary: Summary): Path | undefined {
    const later = group.fork();
    later.moment = summary.apply(later.moment);
    const left = this.breaks.length;
    group.share = this.runPass(loop, [later]).reduce((sum, { share }) => sum + share, 0);
    return this.breaks.slice(left).find(({ marks }) => marks.length === group.marks.length);
  }

  private runPass(loop: Statement, arriving: Path[]): Path[] {
    const { frame } = this;
    const passTest = (paths: Path[]): Path[] => {
      const [yes, no] = this.test(loop, paths);
      this.breaks.push(...no);
      return yes;
    };
    this.continues = [];
    const ending = this.run(loop.children[0]!, loop.kind === "do" ? arriving : passTest(arriving));
    const paths = thin(frame.memory, [...ending, ...this.continues], frame.run.mostPaths);
    if (loop.kind === "do") return passTest(paths);
    const step = loop.kind === "for" && paths.length > 0 ? this.body.clausesOf(loop).step : undefined;
    if (step) for (const path of paths) evaluate(frame, step, path);
    if (loop.kind !== "other-compound") frame.run.observer.reach?.(loop, false, paths, frame);
    return paths.filter(({ ended }) => !ended);
  }

  private runSwitch(statement: Statement, paths: Path[]): Path[] {
    const { body, frame } = this;
    const subject = body.expressionOf(statement);
    for (const path of this.start(statement, paths)) {
      if (subject) evaluate(frame, subject, path);
      else this.forget(statement.first, statement.children[0]!.first - 1, path);
    }
    const cases = casesIn(statement);
    const hasDefault = defaultAmong(body.tokens, cases) !== undefined;
    const outer = { breaks: this.breaks, selected: this.selected };
    this.selected = forkAll(thin(frame.memory, paths, 1), 1 / (cases.length + (hasDefault ? 0 : 1)));
    this.breaks = hasDefault ? [] : forkAll(this.selected);
    // Before the first `case`, a macro may hide one.
    const isHidden = statement.children[0]!.children[0]?.kind !== "case";
    const ending = this.run(statement.children[0]!, isHidden ? forkAll(this.selected, 0) : []);
    const leaving = [...ending, ...this.breaks];
    Object.assign(this, outer);
    return leaving;
  }

  private runTry({ children: [tried, ...handlers] }: Statement, paths: Path[]): Path[] {
    const thrown = forkAll(paths, 0.5);
    const leaving = this.run(tried!, forkAll(paths, 0.5));
    for (const path of thrown) this.forget(tried!.first, tried!.last, path);
    return [...leaving, ...handlers.flatMap((handler) => this.run(handler, forkAll(thrown, 1 / handlers.length)))];
  }

  private returned(statement: Statement, path: Path): Value {
    const { frame, body } = this;
    const expression = body.expressionOf(statement);
    if (!expression) {
      if (statement.last > statement.first + 1) this.forget(statement.first, statement.last, path);
      return frame.memory.unknown();
    }
    const isReference = body.tokens.find(T.Ampersand, body.extent.first, body.extent.parameters - 1) >= 0;
    if (isReference) return frame.memory.blur([addressOf(frame, expression, path, false)]);
    const value = evaluate(frame, expression, path);
    if (!path.ended) frame.run.observer.use?.("returned", expression, value, path, expression);
    return value;
  }

  private forget(first: number, last: number, path: Path): void {
    this.frame.forget({ tokens: this.body.tokens, first, last }, path);
  }
}
