/** Keeps what was learnt from each commit on disk, in one folder for each version of the code that learnt it. */

import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { deserialize, serialize } from "node:v8";

/** More than one, so that going back to a branch, or undoing an experiment, costs nothing. */
const KEPT_VERSIONS = 4;

export class VersionedCache {
  /** How many values came from another version. */
  staleReads = 0;
  private readonly folder: string;

  /** With `allowsStale`, a value that this version lacks is taken from the newest version that has it. */
  constructor(
    private readonly root: string,
    version: string,
    private readonly allowsStale: boolean,
  ) {
    this.folder = join(root, version);
    mkdirSync(root, { recursive: true });
  }

  /** The path at which `readValue` finds the value. Files beside it live as long as it does. */
  async pathOf(name: string, compute: () => Promise<unknown>): Promise<string> {
    const folders = [this.folder, ...(this.allowsStale ? this.newestFirst() : [])];
    const folder = folders.find((each) => existsSync(join(each, name)));
    if (folder !== undefined) {
      if (folder !== this.folder) this.staleReads++;
      return join(folder, name);
    }
    writeValue(join(this.folder, name), await compute());
    for (const old of this.newestFirst().slice(KEPT_VERSIONS)) {
      if (old !== this.folder) rmSync(old, { recursive: true, force: true });
    }
    return join(this.folder, name);
  }

  private newestFirst(): string[] {
    const folders = readdirSync(this.root).map((version) => join(this.root, version));
    return folders.sort((a, b) => statSync(b).birthtimeMs - statSync(a).birthtimeMs);
  }
}

export function readValue<Value>(path: string): Value {
  return deserialize(readFileSync(path)) as Value;
}

/** Another run never sees half of it. */
export function writeValue(path: string, value: unknown): void {
  const unfinished = `${path}.${process.pid}`;
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(unfinished, serialize(value));
  renameSync(unfinished, path);
}

/** A hash of TypeScript modules and of all the project's code that they import, other than for its types. */
export function codeVersion(modules: URL[]): string {
  const hash = createHash("sha1");
  const seen = new Set(modules.map(String));
  for (const module of seen) {
    const source = readFileSync(new URL(module), "utf8");
    hash.update(source);
    for (const [, path] of source.matchAll(/^(?:import|export) (?!type )[^;]*?from "(\.[^"]*)\.js"/gm)) {
      seen.add(new URL(`${path}.ts`, module).href);
    }
  }
  return hash.digest("hex").slice(0, 12);
}
