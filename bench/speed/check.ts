/** `iffy check` on whole projects, learning included and with no cache, beside cppcheck. */

import { spawnSync } from "node:child_process";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { corpusPath } from "../corpora.js";
import { printTable, type Row } from "../tables.js";
import { type Measure, timeCells, timeHeader } from "./measure.js";
import { copySources, iffy } from "./sources.js";

/** The first seconds of a run go largely to V8's compiler, so size matters. */
export const projects = {
  medium: { "git (C)": "projects/git", "poppler (C++)": "debian/poppler" },
  large: { "Linux's fs (C)": "debian/linux/fs", "LibreOffice's sw (C++)": "debian/libreoffice/sw" },
  /** No profile has been taken on these. */
  unprofiled: { "OpenSSL (C)": "debian/openssl", "protobuf (C++)": "debian/protobuf" },
};
const cppcheck = ["cppcheck", "--enable=warning,style", "--max-configs=1", "--quiet"];

export function measureCheck(measure: Measure, scratch: string, chosen: Record<string, string>): void {
  const peerName = spawnSync("cppcheck", ["--version"], { encoding: "utf8" }).stdout?.trim();
  const rows = Object.entries(chosen).flatMap(([name, path]): Row[] => {
    const folder = join(scratch, path);
    const lines = copySources(corpusPath(path), folder);
    const beforeEach = (): void => rmSync(join(scratch, "cache"), { recursive: true, force: true });
    const run = measure([...iffy, "check", folder, "--format", "json"], {
      cores: 1,
      runs: 3,
      codes: [0, 1],
      beforeEach,
    });
    // Only the lines that iffy checked count for it: not those of vendored or generated files.
    const checked: number = JSON.parse(run.output).stats.lines;
    const peer = peerName ? measure([...cppcheck, folder], { cores: 1 }) : undefined;
    const ratio = peer ? `${(checked / run.seconds / (lines / peer.seconds)).toFixed(1)}×` : "";
    return [
      [name, "iffy", ...timeCells(run, checked), ratio],
      [name, peerName ?? "cppcheck", ...(peer ? timeCells(peer, lines) : timeHeader.map(() => "not measured")), ""],
    ];
  });
  printTable("Checking a whole project on 1 core", ["Project", "Tool", ...timeHeader, "Against cppcheck"], rows);
}
