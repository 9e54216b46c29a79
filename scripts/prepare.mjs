// npm runs this to build the package: after `npm ci`, before `npm pack`, and in its own clone of a git URL.
//
// Under `npm install -g GIT-URL`, npm means to install the bundler in that clone, but installs the clone globally
// instead: as a link that will dangle, unless `--install-links` was given. Both mistakes are put right here.
import { execSync } from "node:child_process";
import { existsSync, realpathSync, unlinkSync } from "node:fs";
import { join } from "node:path";

// Standard output is left to `npm pack`, which prints the tarball's name there.
const npm = (line) => execSync(`npm ${line}`, { stdio: ["ignore", process.stderr, "inherit"] });

const isGlobalClone = process.env.npm_config_global && process.env._PACOTE_NO_PREPARE_;
const installed = isGlobalClone && join(execSync("npm root", { encoding: "utf8" }).trim(), "iffy");
const isLinked = installed && existsSync(installed) && realpathSync(installed) === process.cwd();

if (isLinked) unlinkSync(installed);
if (!existsSync("node_modules/rolldown")) npm("ci --no-global --prefix . --include=dev --ignore-scripts --no-audit");
npm("run --no-global --silent build");
if (isLinked) npm("install --install-links --ignore-scripts --no-audit .");
