/**
 * Finds the uses of freed memory. A path that merely could lead from the release to the use is not enough, since tests
 * depend on each other in ways that no analysis sees: one of the two must be sure to go with the other.
 */

import type { Use } from "../aliases/frame.js";
import type { Mark, Path } from "../aliases/paths.js";
import type { Value } from "../aliases/values.js";
import { lastNameOf, withoutCasts } from "../syntax/forms.js";
import { type Expression, isSame } from "../syntax/tree.js";

export interface Dangling {
  kind: "dangling";
  at: Expression;
  /** The call, test or dereference that uses the pointer. */
  by: Expression;
  /** The call or `delete` that released the memory. */
  cause: Expression;
  use: Use | "freed";
  pointer: Expression;
  /** The pointer as `cause` names it. */
  released: Expression;
  reallocated: boolean;
  /** Every path to the use has released it. Otherwise every path from the release gets to the use. */
  always: boolean;
  /** It is only tested, perhaps to tell whether there was a block: `found = look_up(); free(found); if (found) …` */
  mayBeFlag: boolean;
}

interface Release extends Mark {
  call: Expression;
  pointer: Expression;
  value: Value;
  reallocated: boolean;
  /** It was known, or is expected, not to be null. */
  wasSet: boolean;
  /** The result of a `realloc`, until the path has found that it is not null. */
  unchecked: Value | undefined;
  share: number;
}

interface Visits {
  use: Dangling["use"];
  by: Expression;
  /** On some path the pointer was sound. */
  sound: boolean;
  /** How much of each release's share has come here at once. */
  shares: Map<Release, number>;
}

export class Lifetimes {
  private readonly visits = new Map<Expression, Visits>();
  private releaseCount = 0;

  constructor(private readonly suspects: ReadonlySet<number>) {}

  use(use: Dangling["use"], pointer: Expression, value: Value, path: Path, by: Expression): void {
    if (this.suspects.size === 0) return;
    let visits = this.visits.get(pointer);
    if (!visits) this.visits.set(pointer, (visits = { use, by, sound: false, shares: new Map() }));
    const release = releasesOn(path).find((each) => each.value.root === value.root);
    if (release) visits.shares.set(release, Math.max(visits.shares.get(release) ?? 0, path.share));
    // If `realloc` fails, the old block is still there.
    visits.sound ||= !release || release.unchecked !== undefined;
  }

  free(call: Expression, pointer: Expression, value: Value, path: Path, result?: Value): void {
    this.use("freed", pointer, value, path, call);
    const isBlock = value.steps.length === 0 && value.root.kind !== "blank" && value.root.kind !== "number";
    const callee = call.kind === "call" ? call.callee.last : call.first;
    if (!this.suspects.has(callee) || !isBlock || path.truthOf(value) === false) return;
    if (releasesOn(path).some((release) => release.value.root === value.root)) return;
    const release = {
      call,
      pointer,
      value,
      reallocated: result !== undefined,
      wasSet: path.isSet(value) || isGiven(value),
      unchecked: result,
    };
    // Releasing null does nothing, so only the other case matters.
    path.outcomes.set(value.key, true);
    path.marks = [...path.marks, { ...release, id: this.releaseCount++, share: path.share } as Release];
  }

  assume(value: Value, truth: boolean, path: Path): void {
    path.marks = releasesOn(path).flatMap((release) => {
      if (release.unchecked?.key !== value.key) return release;
      return truth ? { ...release, id: this.releaseCount++, unchecked: undefined, share: path.share } : [];
    });
  }

  /** Code that asks whether a block has moved knows what it is doing. */
  compare(left: Value, right: Value, path: Path): void {
    path.marks = releasesOn(path).filter(
      ({ reallocated, value }) => !reallocated || (value.root !== left.root && value.root !== right.root),
    );
  }

  /** For each release, the first use that is sure to meet it. */
  faults(): Dangling[] {
    const all = this.allFaults().filter((fault) => !isHarmless(fault));
    return [...new Set(all.map(({ cause }) => cause))].map((cause) => {
      const own = all.filter((fault) => fault.cause === cause);
      const access = own.find(({ use }) => use !== "tested");
      // A test that only guards a second release is a part of that fault.
      if (access?.use === "freed") return access;
      return access ? { ...own[0]!, mayBeFlag: false } : own[0]!;
    });
  }

  private allFaults(): Dangling[] {
    return [...this.visits].flatMap(([pointer, { use, by, sound, shares }]) => {
      const [release] = [...shares].find(([each, share]) => !sound || (share > 0 && share >= each.share * 0.999)) ?? [];
      if (
        !release ||
        by.tokens.crossesDirective(Math.min(by.first, release.call.first), Math.max(by.last, release.call.last))
      )
        return [];
      const { call, reallocated, wasSet } = release;
      const isCopy = pointer.kind === "name" && !isSame(pointer, withoutCasts(release.pointer));
      return {
        kind: "dangling",
        at: by,
        by,
        cause: call,
        use,
        pointer,
        released: release.pointer,
        reallocated,
        always: !sound,
        mayBeFlag: use === "tested" && (sound || !(wasSet || isCopy)),
      };
    });
  }
}

/** `list.removeAll(p)`, `trace_free(p)`, `struct_size(p, items, n)` */
const takesKey = /remove|erase|forget|find|contains|index|untrack|unregister|trace|size|typeof|_ERR/i;

/** The address alone may be printed, serve as a key, or tell whether there was a block. */
function isHarmless({ use, by, pointer, reallocated }: Dangling): boolean {
  if (use === "tested") return reallocated;
  if (use === "dereferenced" || use === "freed") return false;
  if (pointer.kind === "cast" && pointer.type.kind !== "pointer") return true;
  if (by.kind !== "call") return false;
  const formats = by.args.flatMap((each) => (each.kind === "string" ? each.text : [])).join();
  if (/%[#\d]*l*[px]/.test(formats)) return true;
  return use === "passed" && !formats.includes("%s") && takesKey.test(lastNameOf(by.callee) ?? "");
}

/** A parameter or a plain allocation, whose null tells nothing worth remembering, as a search's does. */
function isGiven({ root }: Value): boolean {
  return root.kind === "storage"
    ? root.initially !== "unknown"
    : root.kind === "unknown" && root.born === 0 && !root.part;
}

function releasesOn({ marks }: Path): readonly Release[] {
  return marks as readonly Release[];
}
