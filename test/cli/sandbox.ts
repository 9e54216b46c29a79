/** A temporary folder in which the built `iffy` runs as a process, away from the user's cache and git settings. */
import { execFileSync, spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { afterAll } from "@jest/globals";
import { packagePath } from "../../src/runtime/package.js";

const top = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "iffy-cli-")));
afterAll(() => fs.rmSync(top, { recursive: true }));

export const FAULTY = "int late(int count) {\n  if (!count > 5) return 1;\n  return 0;\n}\n";
export const CLEAN = "int early(int count) {\n  if (count > 5) return 1;\n  return 0;\n}\n";

/** A function with a fault of its own. */
export function faulty(name: string): string {
  return FAULTY.replaceAll("count", name).replace("late", `test_${name}`);
}

type Files = Record<string, string | Uint8Array>;

export class Sandbox {
  readonly home = fs.mkdtempSync(join(top, "home-"));
  readonly root = join(this.home, "project");
  readonly cache = join(this.home, "cache");
  readonly env: NodeJS.ProcessEnv = {
    PATH: process.env.PATH,
    HOME: this.home,
    IFFY_CACHE_DIR: this.cache,
    GIT_CONFIG_NOSYSTEM: "1",
  };

  constructor(files: Files = {}) {
    fs.mkdirSync(this.root);
    this.write(files);
  }

  static repository(files: Files): Sandbox {
    const sandbox = new Sandbox(files);
    sandbox.git("init", "--quiet", "--initial-branch=main");
    return sandbox.commit();
  }

  path(name: string): string {
    return join(this.root, name);
  }

  write(files: Files): this {
    for (const [name, content] of Object.entries(files)) {
      fs.mkdirSync(dirname(this.path(name)), { recursive: true });
      fs.writeFileSync(this.path(name), content);
    }
    return this;
  }

  read(name: string): string {
    return fs.readFileSync(this.path(name), "utf8");
  }

  git(...parameters: string[]): void {
    const identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"];
    execFileSync("git", [...identity, ...parameters], { cwd: this.root, env: this.env, stdio: "pipe" });
  }

  commit(files: Files = {}): this {
    this.write(files).git("add", "--all");
    this.git("commit", "--quiet", "--allow-empty", "--message=Change");
    return this;
  }

  /** The command line is split at spaces, unless it is a list. */
  iffy(line: string | string[], { from = "", env = {} } = {}) {
    const parameters = typeof line === "string" ? line.split(" ") : line;
    const { status, stdout, stderr } = spawnSync(process.execPath, [packagePath("dist/cli/main.js"), ...parameters], {
      cwd: this.path(from),
      env: { ...this.env, ...env },
      encoding: "utf8",
    });
    return { status, stdout, stderr };
  }

  json(line: string, options?: Parameters<Sandbox["iffy"]>[1]) {
    const { stdout, stderr } = this.iffy(`${line} --format json`, options);
    if (stderr) throw new Error(stderr);
    return JSON.parse(stdout);
  }

  /** Where the findings are, as "path:line". */
  places(line: string, options?: Parameters<Sandbox["iffy"]>[1]): string[] {
    return this.json(line, options).findings.map(({ path, line }: { path: string; line: number }) => `${path}:${line}`);
  }
}
