/**
 * Picks out, from tokens alone, the few places where a pointer fault is possible. Only a function that has one is
 * analysed, which keeps the cost to a small part of a review.
 */

import { isLoop } from "../flow/branches.js";
import type { TokenRange } from "../flow/history.js";
import type { Scopes } from "../meaning/scopes.js";
import type { SourceFile } from "../source/source-file.js";
import { splitAtCommas } from "../syntax/ambiguities.js";
import type { FunctionBody } from "../syntax/function-body.js";
import type { FunctionExtent } from "../syntax/outline.js";
import type { Statement } from "../syntax/statements.js";
import { T } from "../syntax/token-kinds.js";
import type { Tokens } from "../syntax/tokens.js";
import { isReadAfter } from "./later-reads.js";
import { LikelyCopies } from "./likely-copies.js";
import { afterCast, isChangedAt, mentionsOf, placeIn, type Spelling, spellingOf, targetOf } from "./mentions.js";
import type { Wrappers } from "./wrappers.js";

export interface Suspects {
  /** The callees, or `delete`s, that free a pointer which is read again, itself or as a copy. */
  releases: Set<number>;
  /** The first tokens of comparisons between copies. */
  comparisons: Set<number>;
  /** An allocation's statement, and the `if` after it that tests a copy of something else. */
  checks: Map<Statement, Statement>;
}

/** Undefined if there are none. */
export function suspectsIn(
  file: SourceFile,
  scopes: Scopes,
  extent: FunctionExtent,
  wrappers: Wrappers,
): Suspects | undefined {
  return new Search(file, scopes, extent, wrappers).run();
}

class Search {
  private readonly tokens: Tokens;
  private suspects: Suspects | undefined;
  private likelyCopies: LikelyCopies | undefined;
  /** Each `a` of an `a = b;` so far. */
  private readonly copied: number[] = [];

  constructor(
    private readonly file: SourceFile,
    private readonly scopes: Scopes,
    private readonly extent: FunctionExtent,
    private readonly wrappers: Wrappers,
  ) {
    this.tokens = file.tokens;
  }

  run(): Suspects | undefined {
    const { tokens } = this;
    for (let token = this.extent.body, close = tokens.partner(token); token < close; token++) {
      const kind = tokens.kind(token);
      if (kind === T.Assign) this.atAssignment(token);
      else if (kind === T.Semicolon && tokens.kind(token - 1) === T.CloseParen)
        this.atCall(tokens.partner(token - 1) - 1);
      else if (kind === T.Prefix && tokens.is(token, "delete")) this.atDelete(token);
      else if (kind === T.Equality && this.copied.length > 0) this.atComparison(token);
    }
    return this.suspects;
  }

  private get body(): FunctionBody {
    return this.file.bodyOf(this.extent);
  }

  private get copies(): LikelyCopies {
    return (this.likelyCopies ??= new LikelyCopies(this.body));
  }

  private get found(): Suspects {
    return (this.suspects ??= { releases: new Set(), comparisons: new Set(), checks: new Map() });
  }

  private atAssignment(equals: number): void {
    const { tokens } = this;
    const value = afterCast(tokens, equals + 1);
    if (tokens.kind(value) !== T.Name) return;
    const next = tokens.kind(value + 1);
    if ((next === T.Semicolon || next === T.Comma || next === T.Assign) && tokens.kind(equals - 2) !== T.Member)
      this.copied.push(equals - 1);
    const behaviour = next === T.OpenParen ? this.wrappers.behaviourOf(tokens.word(value)) : undefined;
    if (behaviour?.kind !== "allocates" && behaviour?.kind !== "reallocates") return;
    const place = targetOf(tokens, equals);
    if (!place) return;
    const target = spellingOf(tokens, place);
    this.atAllocation(equals, target);
    const old = behaviour.kind === "reallocates" && this.argumentOf(value, behaviour.argument);
    if (old && this.isReadAgain(old, equals, tokens.partner(value + 1), target)) this.found.releases.add(value);
  }

  private atCall(callee: number): void {
    const { tokens } = this;
    const [before, first] = [tokens.kind(callee - 1), tokens.kind(callee + 2)];
    if (tokens.kind(callee) !== T.Name || before === T.Assign || before === T.Member || before === T.Name) return;
    if (before === T.Return || first === T.String || first === T.CloseParen) return;
    const behaviour = this.wrappers.behaviourOf(tokens.word(callee));
    const place = behaviour?.kind === "frees" && this.argumentOf(callee, behaviour.argument);
    if (!place) return;
    const cleared = behaviour.clears ? spellingOf(tokens, place) : undefined;
    if (this.isReadAgain(place, callee, tokens.partner(callee + 1), cleared)) this.found.releases.add(callee);
  }

  private atDelete(keyword: number): void {
    const { tokens } = this;
    const first = tokens.kind(keyword + 1) === T.OpenBracket ? keyword + 3 : keyword + 1;
    const end = tokens.find(T.Semicolon, first, Math.min(this.body.root.last, first + 30));
    const place = end > 0 && placeIn(tokens, first, end - 1);
    if (place && this.isReadAgain(place, keyword, end - 1)) this.found.releases.add(keyword);
  }

  private argumentOf(callee: number, index: number): TokenRange | undefined {
    const range = splitAtCommas(this.tokens, callee + 2, this.tokens.partner(callee + 1) - 1)[index];
    return range && placeIn(this.tokens, ...range);
  }

  /** The release runs from `first` to `last`, and gives `assigned` a new value. */
  private isReadAgain(place: TokenRange, first: number, last: number, assigned?: Spelling): boolean {
    const own = spellingOf(this.tokens, place);
    return [own, ...this.copies.of(own, first).map(({ spelling }) => spelling)].some(
      (spelling) => spelling.join() !== assigned?.join() && isReadAfter(this.body, last, spelling, this.wrappers),
    );
  }

  /** `a == b`, where one was copied from the other or both from a third, and neither has been changed since. */
  private atComparison(operator: number): void {
    const { tokens } = this;
    if (tokens.kind(operator - 1) !== T.Name || tokens.kind(operator + 1) !== T.Name) return;
    if (!isEdge(tokens.kind(operator - 2)) || !isEdge(tokens.kind(operator + 2))) return;
    const [left, right] = [tokens.word(operator - 1), tokens.word(operator + 1)];
    if (!/[a-z]/.test(left) || !/[a-z]/.test(right)) return;
    if (!this.copied.slice(-64).some((name) => tokens.is(name, left) || tokens.is(name, right))) return;
    const copy = this.copies.of([left], operator).find(({ spelling }) => spelling.join() === right);
    if (!copy) return;
    let end = operator;
    for (let outer: Statement | undefined = this.body.statementAt(operator); outer; outer = outer.parent)
      if ((isLoop(outer) || outer.kind === "other-compound") && copy.since < outer.children[0]!.first) end = outer.last;
    const isCopying = (name: number): boolean => name < operator && this.copied.includes(name);
    const changes = [left, right].flatMap((word) => mentionsOf(tokens, [word], copy.since, end));
    if (changes.some((name) => isChangedAt(tokens, name) && !isCopying(name))) return;
    if (this.isLocalPointer(operator - 1) && this.isLocalPointer(operator + 1))
      this.found.comparisons.add(operator - 1);
  }

  private isLocalPointer(token: number): boolean {
    const scope = this.scopes.of(this.extent);
    const name = this.file.parser.parseOrOpaque(this.tokens, token, token);
    return scope.localOf(name)?.declaration.reference === false && scope.typeOf(name)?.kind === "pointer";
  }

  /** An `if (!q)` soon after `p = alloc()`, where `q` has a copy and `p` is not named first. */
  private atAllocation(equals: number, target: Spelling): void {
    const { tokens } = this;
    const allocation = this.body.statementAt(equals);
    const { parent, position, kind } = allocation;
    if (kind !== "simple" || parent?.kind !== "block") return;
    const check = parent.children.slice(position + 1, position + 3).find((next) => next.kind !== "simple");
    if (check?.kind !== "if" || check.header < 0) return;
    const close = tokens.partner(check.header);
    const isNegated = tokens.kind(check.header + 1) === T.Not;
    if (!isNegated && !(tokens.is(close - 2, "==") && /^(?:NULL|nullptr)$/.test(tokens.word(close - 1)))) return;
    const place = placeIn(tokens, check.header + (isNegated ? 2 : 1), close - (isNegated ? 1 : 3));
    if (!place || mentionsOf(tokens, target, allocation.last, check.last).length > 0) return;
    const tested = spellingOf(tokens, place);
    if (mentionsOf(tokens, tested, allocation.first, equals).length > 0) return;
    if (this.copies.of(tested, equals).length > 0) this.found.checks.set(allocation, check);
  }
}

const edges = new Set<number>([T.OpenParen, T.CloseParen, T.And, T.Or, T.Return, T.Semicolon, T.Question, T.Assign]);

function isEdge(kind: number): boolean {
  return edges.has(kind);
}
