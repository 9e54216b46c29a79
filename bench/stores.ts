/** A Postgres and a Redis of the benchmark's own, set up as in docker-compose.yml, so that it can kill them. */

import { execFileSync, spawn, type ChildProcess, type SpawnOptions } from "node:child_process";
import { once } from "node:events";
import { chmodSync, chownSync, existsSync, mkdirSync, mkdtempSync, readdirSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { freePort } from "../test/app/service.js";

export class Store {
  child!: ChildProcess;

  constructor(
    readonly url: string,
    private readonly command: [string, ...string[]],
    private readonly options: SpawnOptions = {},
  ) {}

  /** Postgres refuses to start until the last of a killed server's processes has gone, so it is tried again. */
  async start(): Promise<this> {
    const [program, ...parameters] = this.command;
    let output = "";
    for (let attempt = 0; attempt < 30; attempt++, await sleep(500)) {
      output = "";
      this.child = spawn(program, parameters, this.options);
      const isReady = await new Promise<boolean>((resolve, reject) => {
        this.child.on("exit", () => resolve(false)).on("error", reject);
        for (const stream of [this.child.stdout!, this.child.stderr!]) {
          stream.on("data", (chunk) => {
            output = `${output}${chunk}`.slice(-2000);
            if (/ready to accept connections/i.test(output)) resolve(true);
          });
        }
      });
      if (isReady) return this;
    }
    throw new Error(`${program} did not start:\n${output}`);
  }

  async stop(signal: NodeJS.Signals): Promise<void> {
    if (this.child.kill(signal)) await once(this.child, "exit");
  }
}

/** A temporary one, which Postgres's own user can enter. */
export function makeSharedDirectory(): string {
  const directory = mkdtempSync(join(tmpdir(), "iffy-bench-"));
  chmodSync(directory, 0o755);
  return directory;
}

/** It starts empty, or as a copy of the files in `original`. */
export async function startPostgres(parent: string, original?: string): Promise<Store> {
  const directory = join(parent, "postgres");
  mkdirSync(directory, { mode: 0o700 });
  // Postgres will not run as root.
  const id = (flag: string): number => Number(execFileSync("id", [flag, "postgres"]));
  const user = process.getuid?.() === 0 ? { uid: id("-u"), gid: id("-g") } : undefined;
  if (user) chownSync(directory, user.uid, user.gid);
  const options = { ...user, cwd: directory };
  const settings = "-U iffy -A trust -E UTF8 --no-locale".split(" ");
  if (original) execFileSync("cp", ["--archive", "--no-target-directory", original, directory]);
  else execFileSync(postgresProgram("initdb"), ["-D", directory, ...settings], options);
  const port = String(await freePort());
  const parameters = ["-D", directory, "-h", "127.0.0.1", "-p", port, "-k", ""];
  const url = `postgres://iffy@127.0.0.1:${port}/postgres`;
  return new Store(url, [postgresProgram("postgres"), ...parameters], options).start();
}

export async function startRedis(directory: string): Promise<Store> {
  const port = String(await freePort());
  const settings = `--bind 127.0.0.1 --port ${port} --appendonly yes --appendfsync always`.split(" ");
  return new Store(`redis://127.0.0.1:${port}`, ["redis-server", "--dir", directory, ...settings]).start();
}

/** Debian keeps them off the PATH. */
function postgresProgram(name: string): string {
  const home = "/usr/lib/postgresql";
  return existsSync(home) ? join(home, readdirSync(home).at(-1)!, "bin", name) : name;
}
