/** The machines for which code is compared. They differ in the width of `long` and in the sign of `char`. */

import type { Settings } from "../settings.js";

export type Target = Required<NonNullable<Settings["target"]>>;

/** All the usual ones that the settings allow, the commonest first. */
export function targetsOf({ bits, char }: Settings["target"] = {}): Target[] {
  const widths = bits ? [bits] : ([64, 32] as const);
  const signs = char ? [char] : (["signed", "unsigned"] as const);
  return widths.flatMap((width) => signs.map((sign) => ({ bits: width, char: sign })));
}

export function describeTarget({ bits, char }: Target): string {
  return `${bits} bits with ${char} char`;
}
