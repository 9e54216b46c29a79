/** Names as the words that they are made of. */

/** `maxRowCount2` is `max`, `Row`, `Count`, `2`. Joined, with the underscores, they give the name back. */
export function wordsOf(name: string): string[] {
  return name.match(/[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+|[^A-Za-z\d]+/g) ?? [];
}

/** Words that get swapped when a line is copied for its counterpart. */
const counterparts = [
  "x y z w|u v|r g b a|w h|width height depth|row col column|rows cols columns|red green blue alpha|min max",
  "left right top bottom|l r|lhs rhs|lo hi|low high|lower upper|begin end|start end stop|first second third last",
  "src dst dest source target|from to|in out|input output|rx tx|read write|rd wr|send recv|old new|prev next",
  "head tail|up down|local remote|client server|uid gid|major minor|audio video|horizontal vertical|key value",
].flatMap((line) => line.split("|").map((group) => group.split(" ")));

export function areCounterparts(one: string, other: string): boolean {
  const [first, second] = [one.toLowerCase(), other.toLowerCase()];
  if (first === second) return false;
  if (/^\d+$/.test(first) && /^\d+$/.test(second)) return true;
  return counterparts.some((group) => group.includes(first) && group.includes(second));
}

/** The one word in which two names differ. */
export function swappedWord(one: string, other: string): [string, string] | undefined {
  const [first, second] = [wordsOf(one), wordsOf(other)];
  const differing = first.length === second.length ? first.flatMap((word, at) => (word === second[at] ? [] : at)) : [];
  return differing.length === 1 ? [first[differing[0]!]!, second[differing[0]!]!] : undefined;
}

/** `minX` and `maxX`, or `arg2` and `arg3`. */
export function areCounterpartNames(one: string, other: string): boolean {
  const swap = swappedWord(one, other);
  return swap !== undefined && areCounterparts(...swap);
}
