/** Compiles `f` and runs it on a counterexample. Any undefined behaviour traps. */

import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** Such as `gcc`. The tests that need one run only where it is named. */
export const compiler = process.env.TEST_CC;

const spellings = { NaN: "NAN", Infinity: "INFINITY", "-Infinity": "-INFINITY" };

function literalOf(value: string | number): string {
  return spellings[value] ?? (typeof value === "string" && /^-?\d+$/.test(value) ? `${value}ULL` : String(value));
}

/** Whether the program does what the claim says: "returns 3" or "leaves total = 3". */
export function bearsOut(source: string, counterexample: Record<string, string | number>, claim: string): boolean {
  const parameters = /\bf\(([^)]*)\)/
    .exec(source)![1]
    .replace(/^void$/, "")
    .split(",")
    .filter(Boolean);
  const call = `f(${parameters.map((parameter) => /\w+$/.exec(parameter)![0]).join()})`;
  const [, place, value] = /^(?:returns|leaves (.*) =) (.*)$/.exec(claim)!;
  const inputs = Object.entries(counterexample).map(
    ([label, input]) => `${label} = ${input === "non-null" ? "calloc(1, 4096)" : literalOf(input)};`,
  );
  const main = `int main(void) {
    ${parameters.map((parameter) => `${parameter} = 0;`).join(" ")} ${inputs.join(" ")}
    __auto_type found = ${place ? `(${call}, ${place})` : call};
    __typeof__(found) claimed = ${literalOf(value)};
    puts(memcmp(&found, &claimed, sizeof found) == 0 || (found != found && claimed != claimed) ? "yes" : "no");
  }`;
  return compileAndRun(`${source}\n${main}`) === "yes\n";
}

export function compileAndRun(source: string): string {
  const folder = mkdtempSync(join(tmpdir(), "iffy-cc-"));
  const program = join(folder, "program");
  const headers = ["math", "stdio", "stdlib", "string"].map((name) => `#include <${name}.h>\n`).join("");
  const strict = ["-fsigned-char", "-ffp-contract=off", "-fsanitize=undefined", "-fsanitize-undefined-trap-on-error"];
  try {
    execFileSync(compiler!, ["-w", ...strict, "-x", "c", "-", "-o", program, "-lm"], { input: headers + source });
    return execFileSync(program, { encoding: "utf8" });
  } finally {
    rmSync(folder, { recursive: true });
  }
}
