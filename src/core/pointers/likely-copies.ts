/** Which places may hold the same pointer, going by the assignments that surely ran. It proves nothing. */

import { jumpsAway } from "../flow/branches.js";
import type { TokenRange } from "../flow/history.js";
import type { FunctionBody } from "../syntax/function-body.js";
import { T } from "../syntax/token-kinds.js";
import { sourceOf, type Spelling, spellingOf, targetOf } from "./mentions.js";

export interface Copy {
  spelling: Spelling;
  /** The `=` that first copied the pointer. Copies of one pointer share it. */
  since: number;
  /** The end of the block in which it became a copy. */
  until: number;
}

const mostCopies = 64;

export class LikelyCopies {
  private copies: Copy[] = [];
  /** `q` by `pp`, after `pp = &q;`. */
  private readonly addresses = new Map<string, string>();
  private next: number;

  constructor(private readonly body: FunctionBody) {
    this.next = body.root.first;
  }

  /** The other names of the place just before the token. Tokens must be asked about in their order. */
  of(spelling: Spelling, token: number): Copy[] {
    const { tokens } = this.body;
    for (; this.next < token; this.next++) if (tokens.kind(this.next) === T.Assign) this.assign();
    this.copies = this.copies.filter(({ until }) => token <= until);
    // After `a = b`, `a->name` is `b->name`.
    const [owner, ...rest] = spelling;
    const byOwner = rest.length > 0 ? this.othersOf([owner!]) : [];
    return [...this.othersOf(spelling), ...byOwner.map((copy) => ({ ...copy, spelling: [...copy.spelling, ...rest] }))];
  }

  private othersOf(spelling: Spelling): Copy[] {
    const own = this.find(spelling);
    return own ? this.copies.filter((copy) => copy !== own && copy.since === own.since) : [];
  }

  private find(wanted: Spelling): Copy | undefined {
    return this.copies.findLast(({ spelling }) => spelling.length === wanted.length && startsWith(spelling, wanted));
  }

  /** Takes in the `=` at `next`, and those chained to it. */
  private assign(): void {
    const { tokens } = this.body;
    const equals = this.next;
    let source = sourceOf(tokens, equals);
    if (tokens.kind(equals + 1) === T.Ampersand && tokens.kind(equals + 3) === T.Semicolon)
      this.addresses.set(tokens.word(equals - 1), tokens.word(equals + 2));
    if (!source && this.copies.length === 0) return;
    const places: TokenRange[] = [targetOf(tokens, equals) ?? [equals, equals]];
    for (; source && tokens.kind(source[1] + 1) === T.Assign; source = sourceOf(tokens, this.next)) {
      places.push(source);
      this.next = source[1] + 1;
    }
    const targets = places.map((place) => this.resolve(spellingOf(tokens, place)));
    const isCopy = source !== undefined || targets.length > 1;
    const isLeft = (copy: Copy): boolean => !targets.some((target) => startsWith(copy.spelling, target));
    if (!isCopy && (this.copies.every(isLeft) || this.isInExit(equals))) return;
    const until = isCopy ? this.reachOf(equals) : equals;
    const original = source && this.resolve(spellingOf(tokens, source));
    const known = original && this.find(original);
    const since = known && equals <= known.until ? known.since : equals;
    if (original && since === equals) this.copies.push({ spelling: original, since, until });
    this.copies = this.copies.filter((copy) => equals <= copy.until && isLeft(copy)).slice(-mostCopies);
    if (isCopy) for (const spelling of targets) this.copies.push({ spelling, since, until });
  }

  private resolve(spelling: Spelling): Spelling {
    const name = spelling.length === 2 && spelling[0] === "*" && this.addresses.get(spelling[1]!);
    return name ? [name] : spelling;
  }

  /** What a branch changes before it leaves is not seen after it. */
  private isInExit(token: number): boolean {
    const { parent } = this.body.statementAt(token);
    return parent?.parent?.kind === "if" && jumpsAway(this.body.tokens, parent);
  }

  private reachOf(token: number): number {
    const statement = this.body.statementAt(token);
    return statement.parent?.kind === "block" ? statement.parent.last : statement.last;
  }
}

function startsWith(spelling: Spelling, start: Spelling): boolean {
  return start.every((word, index) => word === spelling[index]);
}
