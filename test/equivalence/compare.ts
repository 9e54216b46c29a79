import { compareFunction } from "../../src/core/equivalence/query.js";
import { withSolver } from "../../src/runtime/solver.js";
import { open } from "../core/engine.js";

/** Both versions in one text: `«old|new»` marks each change, and `¦` stands for the bar where a change holds a `|`. */
export function versionsOf(text: string): [string, string] {
  const version = (at: number) =>
    text.replace(/«([^»]*)»/g, (_, both) => both.split(both.includes("¦") ? "¦" : "|")[at]);
  return [version(0), version(1)];
}

export function questionOf(text: string, target: object = { bits: 64, char: "signed" }) {
  const path = /::|\bauto\b|\bclass\b|& ?\w+\)/.test(text) ? "a.cpp" : "a.c";
  const [old, now] = versionsOf(text).map((version) => ({ file: open(version, path), headers: [] }));
  return { old, now, name: "f", target };
}

/** Compares the two versions of `f`. */
export function compare(text: string, target?: object) {
  return withSolver((solver) => compareFunction(questionOf(text, target), solver));
}
