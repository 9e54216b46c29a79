/** `iffy doctor`: each check on one line, and under a failure what to do about it. */

import pc from "picocolors";
import { diagnose } from "./doctor/diagnose.js";
import { readEnvironment } from "./service.js";

export async function run(): Promise<number> {
  const { green, yellow, red } = pc.createColors(process.stdout.isTTY === true && pc.isColorSupported);
  const labels = { ok: green("ok  "), warning: yellow("warn"), failure: red("FAIL") };
  let failures = 0;
  for await (const { name, outcome, detail, fix } of diagnose(readEnvironment())) {
    console.log(`${labels[outcome]}  ${name.padEnd(13)} ${detail}`);
    if (fix) console.log(`${" ".repeat(20)}Fix: ${fix}`);
    if (outcome === "failure") failures++;
  }
  console.log(failures === 0 ? "\nNo check failed." : `\n${failures} ${failures === 1 ? "check" : "checks"} failed.`);
  return failures === 0 ? 0 : 1;
}
