/**
 * The preprocessor, as far as it can be followed without a build. The arms of an `#if` are read one after another when
 * each holds whole statements. When they are alternatives for one half of a statement, the first is kept, so that
 * brackets still match, and the others are set aside to be read on their own.
 */

import { Char, skipBlanks, skipLogicalLine, skipWord } from "./characters.js";

export interface TextRange {
  start: number;
  end: number;
}

/** `start` to `end` is all that follows the name: the parameters, if it has any, and the body. */
export interface Define extends TextRange {
  nameStart: number;
  /** Inside an `#if` other than the include guard, so another build may give it another value. */
  conditional: boolean;
}

/** How the lexer's brackets stand. */
export interface Position {
  tokenCount: number;
  /** The innermost open bracket, or -1. */
  opener: number;
  betweenStatements: boolean;
}

interface OpenConditional {
  opener: number;
  armStart: number;
  /** `#if 1`: what follows its `#else` is dead. */
  alwaysTaken: boolean;
  isGuard: boolean;
}

export class Directives {
  readonly defines: Define[] = [];
  readonly includes: string[] = [];
  readonly asides: TextRange[] = [];
  /** For each conditional directive, the token that follows it. */
  readonly boundaries: number[] = [];
  private readonly open: OpenConditional[] = [];

  constructor(private readonly text: string) {}

  /** Reads the directive whose `#` is at the offset, and returns where live code goes on. */
  read(hash: number, position: Position): number {
    const { name, rest } = this.nameAt(hash);
    if (name === "define") return this.define(skipBlanks(this.text, rest));
    const end = skipLogicalLine(this.text, rest);
    switch (name) {
      case "include":
        this.includes.push(/["<]([^">]*)/.exec(this.text.slice(rest, end))?.[1] ?? "");
        return end;
      case "if":
      case "ifdef":
      case "ifndef":
        return this.enter(name, this.text.slice(rest, end), end, position);
      case "endif":
        this.boundaries.push(position.tokenCount);
        this.open.pop();
        return end;
      default:
        return isAlternative(name) ? this.nextArm(this.text.slice(rest, end), end, position) : end;
    }
  }

  private define(nameStart: number): number {
    const start = skipWord(this.text, nameStart);
    const end = skipLogicalLine(this.text, start);
    const conditional = this.open.length > (this.open[0]?.isGuard ? 1 : 0);
    if (start > nameStart) this.defines.push({ nameStart, start, end, conditional });
    return end;
  }

  private enter(name: string, test: string, end: number, { tokenCount, opener }: Position): number {
    // `#ifndef X` with `#define X` and no value, before any code.
    const isGuard =
      tokenCount === 0 && /^\s*#\s*define\s+\w+(?:[ \t]+1)?[ \t]*[\r\n/]/.test(this.text.slice(end, end + 200));
    this.boundaries.push(tokenCount);
    this.open.push({ opener, armStart: tokenCount, alwaysTaken: name === "if" && isLiteral(test, "1"), isGuard });
    return name === "if" && isLiteral(test, "0") ? this.endOfArm(end) : end;
  }

  private nextArm(test: string, end: number, position: Position): number {
    this.boundaries.push(position.tokenCount);
    const conditional = this.open.at(-1);
    if (!conditional) return end;
    if (conditional.alwaysTaken || isLiteral(test, "0")) return this.endOfArm(end);
    const wasEmpty = conditional.armStart === position.tokenCount;
    if (wasEmpty || (conditional.opener === position.opener && position.betweenStatements)) {
      conditional.armStart = position.tokenCount;
      return end;
    }
    const armEnd = this.endOfArm(end);
    this.asides.push({ start: end, end: armEnd });
    return armEnd;
  }

  /** The start of the line with this arm's `#else`, `#elif` or `#endif`. The arm may hold prose. */
  private endOfArm(from: number): number {
    let depth = 0;
    for (let line = from + 1; line < this.text.length; line = skipLogicalLine(this.text, line) + 1) {
      const first = skipBlanks(this.text, line);
      if (this.text.charCodeAt(first) !== Char.Hash) continue;
      const { name } = this.nameAt(first);
      if (name.startsWith("if")) depth++;
      else if (name === "endif" ? depth-- === 0 : depth === 0 && isAlternative(name)) return line - 1;
    }
    return this.text.length;
  }

  private nameAt(hash: number): { name: string; rest: number } {
    const start = skipBlanks(this.text, hash + 1);
    const rest = skipWord(this.text, start);
    return { name: this.text.slice(start, rest), rest };
  }
}

function isAlternative(name: string): boolean {
  return name === "else" || name.startsWith("elif");
}

/** `0`, `(0)`, `0 && X`, each with or without a comment. */
function isLiteral(test: string, digit: "0" | "1"): boolean {
  const match = /^[\s(]*([01])[\s)]*(?:$|\/[/*]|(&&)(?!.*\|\|))/.exec(test);
  return match?.[1] === digit && (digit === "0" || match[2] === undefined);
}
