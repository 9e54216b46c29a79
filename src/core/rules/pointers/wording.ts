/** What the rules about released memory say alike. */

import { quote } from "../rule.js";
import type { SourceFile } from "../../source/source-file.js";
import { withoutCasts } from "../../syntax/forms.js";
import { type Expression, isSame, textOf } from "../../syntax/tree.js";
import type { Dangling } from "../../pointers/lifetimes.js";

/** Such as " through `p`", if the release named the memory otherwise than the use does. */
export function throughOf({ pointer, released }: Dangling): string {
  const freed = withoutCasts(released);
  return isSame(withoutCasts(pointer), freed) ? "" : ` through ${quote(freed)}`;
}

export function subjectOf({ pointer }: Dangling): string {
  return quote(withoutCasts(pointer));
}

/** The other end of the fault: the release, or the use if the fault is shown at the release. */
export function whereAndWhy({ at, cause, by, always }: Dangling, file: SourceFile): string {
  const place = (expression: Expression): string =>
    `${quote(expression)} on line ${file.lineAt(expression.tokens.start(expression.first))}`;
  if (by === cause) return "the next pass of the loop does it again";
  if (at === cause) return `${place(by)} comes after this`;
  return always ? `every path here has run ${place(cause)}` : `${place(cause)} always leads here`;
}

/** A test of a sanitizer or an analyser says that it expects a fault. */
export const expectsFaults = /\b(?:EXPECT|ASSERT)_\w*DEATH|EXPECT_\w*SAN_FAIL|\/\/ RUN: |\{ dg-|expected-warning/;

export function confidenceOf({ use, always, mayBeFlag, by }: Dangling): number {
  if (mayBeFlag || expectsFaults.test(by.tokens.text) || /\bvolatile\b/.test(textOf(by))) return 0.4;
  // A function that is not seen may take the pointer for a mere key.
  const base = use === "passed" || use === "tested" ? 0.86 : 0.95;
  return always ? base : base - 0.04;
}
