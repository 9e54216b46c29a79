// `iffy serve` with short waits, on a disk that files in its folder can break. It notes each sync in its output.
import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { runUntilStopped } from "../../dist/cli/service.js";
import { readConfig } from "../../dist/jobs/config.js";

const { fsyncSync, statfsSync, writeSync } = fs;
fs.statfsSync = (path) => Object.assign(statfsSync(path), fs.existsSync("nearly-full") && { bavail: 1 });
fs.writeSync = (descriptor, ...rest) => {
  if (fs.existsSync("full") && fs.fstatSync(descriptor).isFile()) throw Object.assign(new Error(), { code: "ENOSPC" });
  return writeSync(descriptor, ...rest);
};
fs.fsyncSync = (descriptor) => {
  fsyncSync(descriptor);
  // The size of a segment of Postgres's log.
  if (fs.fstatSync(descriptor).size === 16 * 2 ** 20) console.log("log synced");
};
syncBuiltinESMExports();

const config = readConfig(process.env);
config.timing = { retryMs: 20, stalledMs: 1000, manualPolls: true, github: { writeGapMs: 0 } };
await runUntilStopped({ config, serves: "everything", workers: !process.env.NO_WORKERS });
