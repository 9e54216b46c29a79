/** What the keys of facts mean. */

import { isStandardName } from "../meaning/standard-library.js";

/** Raised whenever the same file would teach other facts, so that what is stored is learnt again. */
export const FACTS_VERSION = 1;

/** Each but `conditions` is followed by a pattern or a name. */
export const Key = {
  /** How many conditions there are. */
  conditions: "conditions",
  /** Values are blocks' origins. */
  pattern: "pattern:",
  /** Values are the ways in which a function's result is tested. */
  result: "result:",
  /** Values are the families of constants that a field is compared with or masked by. */
  family: "family:",
  /** Values are how a constant is used: `& field` or `== field`. */
  constant: "constant:",
  /** Values are how loops that index a field are bounded: `< count` or `<= last`. */
  length: "length:",
  /** Values are the numbers that a function's definition returns. */
  returns: "returns:",
  /** Values are the text of macros, enumerators and declarations outside any struct. */
  name: "name:",
  /** Values are an owner and the text of a member's declaration. */
  field: "field:",
  /** Values are the call to which a function or macro hands a pointer, or whose result it returns. */
  wrapper: "wrapper:",
} as const;

/** The base model holds patterns and counts, and names only of the standard libraries. */
export function isBaseKey(key: string): boolean {
  if (key === Key.conditions || key.startsWith(Key.pattern)) return true;
  // `stricmp` and `strcasestr` are well known, and in no standard.
  return key.startsWith(Key.result) && isStandardName(key.slice(Key.result.length)) && !/icmp$|casestr$/.test(key);
}

/** A test of a standard function's result may name a project's own constant. */
export function isBaseFact({ key, value }: { key: string; value: string }): boolean {
  return isBaseKey(key) && (!key.startsWith(Key.result) || /^(?:other|\S+ (?:0|-1|EOF|MAP_FAILED))(?: |$)/.test(value));
}
