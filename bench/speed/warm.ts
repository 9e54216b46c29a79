/** What an editor or a commit hook waits for: `iffy check` after an edit, with the cache of an earlier run. */

import { execFileSync } from "node:child_process";
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { corpusPath } from "../corpora.js";
import { printTable, type Row } from "../tables.js";
import { allowedCores, type Measure } from "./measure.js";
import { copySources, iffy } from "./sources.js";

export function measureWarm(measure: Measure, scratch: string): void {
  const folder = join(scratch, "net");
  const lines = copySources(corpusPath("debian/linux/net"), folder);
  const identity = ["-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.com", "-c", "gc.auto=0"];
  const git = (...parameters: string[]): unknown => execFileSync("git", [...identity, ...parameters], { cwd: folder });
  git("init", "--quiet");
  git("add", "--all");
  git("commit", "--quiet", "--message=Start");

  const file = join(folder, "ipv4/route.c");
  let edits = 0;
  const edit = (): void => appendFileSync(file, `int edit${++edits}(int n) { return n > ${edits}; }\n`);
  const cores = Math.min(2, allowedCores().length);
  const row = (name: string, parameters: string[], runs: number): Row => {
    const run = measure([...iffy, "check", ...parameters], { cores, runs, codes: [0, 1], beforeEach: edit });
    return [name, run.seconds.toFixed(2), run.cpuSeconds.toFixed(2), run.peakMiB];
  };
  printTable(
    `Checking after an edit, in a repository of ${lines.toLocaleString("en")} lines, on ${cores} cores`,
    ["Command", "Seconds", "CPU seconds", "Peak MiB"],
    [
      row("One file, first run", [file], 1),
      row("One file, warm", [file], 9),
      row("--diff HEAD, warm", ["--diff", "HEAD", folder], 9),
    ],
  );
}
