/** The ways in which control can reach a place. They are kept apart while they are few, and merged when not. */

import type { Memory, Moment } from "./memory.js";
import { choicesOf, numberOf, type Value } from "./values.js";

/** Something that happened on a path. Paths with different marks are the last to be merged. */
export interface Mark {
  id: number;
}

export class Path {
  /** Nothing follows: the program has ended, or cannot come this way. */
  ended = false;

  constructor(
    public moment: Moment,
    /** The outcomes of the tests on the way, by the key of a value or of a comparison. */
    public outcomes = new Map<string, boolean>(),
    public marks: readonly Mark[] = [],
    /** Split at each test that can go either way, and added up again where paths merge. */
    public share = 1,
  ) {}

  fork(part = 1): Path {
    return new Path(this.moment, new Map(this.outcomes), this.marks, this.share * part);
  }

  /** Whether the value is not zero, if that is known. */
  truthOf(value: Value): boolean | undefined {
    const tested = this.outcomes.get(value.key);
    if (tested !== undefined) return tested;
    const { root } = value;
    if (root.kind === "choice") {
      const [first, ...rest] = choicesOf(value).map((choice) => this.truthOf(choice));
      return rest.every((truth) => truth === first) ? first : undefined;
    }
    const number = numberOf(value);
    if (number !== undefined) return number !== 0;
    return root.kind === "storage" && !root.nullable ? true : undefined;
  }

  noteAccess(pointer: Value): void {
    this.outcomes.set(`*${pointer.key}`, true);
  }

  /** Whether the pointer was found not to be null, or was noted as used. */
  isSet(pointer: Value): boolean {
    return this.truthOf(pointer) === true || this.outcomes.has(`*${pointer.key}`);
  }

  /** Goes on from where all of these meet, and gives the value that is `values[i]` on `paths[i]`. */
  rejoin(memory: Memory, paths: Path[], values: Value[]): Value {
    const live = paths.filter(({ ended }) => !ended);
    const liveValues = values.filter((_, index) => !paths[index]!.ended);
    if (live.length === 0) {
      this.ended = true;
      return memory.blank();
    }
    const merged = mergeAll(memory, live);
    Object.assign(this, merged);
    return live.length > 1 && merged.moment.kind === "merge" ? memory.join(merged.moment, liveValues) : liveValues[0]!;
  }
}

export function forkAll(paths: Path[], part = 1): Path[] {
  return paths.map((path) => path.fork(part));
}

export function mergeAll(memory: Memory, paths: Path[]): Path {
  const [first, ...rest] = paths as [Path, ...Path[]];
  if (rest.length === 0) return first;
  const outcomes = new Map<string, boolean>();
  for (const [key, truth] of first.outcomes)
    if (rest.every((path) => path.outcomes.get(key) === truth)) outcomes.set(key, truth);
  return new Path(
    memory.merge(paths.map(({ moment }) => moment)),
    outcomes,
    first.marks.filter((mark) => rest.every((path) => path.marks.includes(mark))),
    paths.reduce((sum, { share }) => sum + share, 0),
  );
}

const mostMarkings = 8;

/** The paths that go on. If they are more than `most`, those with the same marks become one. */
export function thin(memory: Memory, paths: Path[], most: number): Path[] {
  const live = paths.filter(({ ended }) => !ended);
  if (live.length <= most) return live;
  const groups = new Map<string, Path[]>();
  for (const path of live) {
    const key = path.marks.map(({ id }) => id).join();
    groups.set(key, [...(groups.get(key) ?? []), path]);
  }
  return (groups.size > mostMarkings ? [live] : [...groups.values()]).map((group) => mergeAll(memory, group));
}
