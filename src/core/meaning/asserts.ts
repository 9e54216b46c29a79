/** An organisation's own assertions, known by what their macros do. */

import { type Condition, isAssertName } from "../syntax/locate.js";
import type { Names } from "./names.js";

/** The condition as it is reviewed: a test handed to a macro that checks it is an assertion, and any other is none. */
export function asReviewed(condition: Condition, names: Names): Condition | undefined {
  if (condition.kind !== "argument") return condition;
  return checksArgument(condition.tokens.word(condition.keyword), names) ? { ...condition, kind: "assert" } : undefined;
}

function checksArgument(name: string, names: Names, depth = 0): boolean {
  return names.definitionsOf(name).some((definition) => {
    const parameter = definition.kind === "macro" ? definition.parameters?.[0] : undefined;
    if (definition.kind !== "macro" || !parameter || !/^\w+$/.test(parameter)) return false;
    const users = definition.text.matchAll(new RegExp(`(\\w+) ?\\([(! ]*${parameter}\\b`, "g"));
    return [...users].some(
      ([, user]) =>
        user === "if" ||
        /likely|expect/i.test(user!) ||
        isAssertName(user!) ||
        (depth < 2 && checksArgument(user!, names, depth + 1)),
    );
  });
}
