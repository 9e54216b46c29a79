/** The objects of a repository and its forks: a real git directory, written directly and read by git itself. */
import { execFile, spawn } from "node:child_process";
import { createHash, randomUUID } from "node:crypto";
import { copyFileSync, existsSync, mkdirSync, realpathSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Readable } from "node:stream";
import { promisify } from "node:util";
import { deflateSync } from "node:zlib";
import { parseDiff, type ChangedFile } from "./diff.js";
import { GitProcess, gitEnvironment } from "./git-process.js";

export type Content = string | Uint8Array | { symlink: string } | { submodule: string };
/** Changes by path; null deletes. */
export type Files = Record<string, Content | null>;

export interface TreeEntry {
  name: string;
  mode: string;
  sha: string;
}

export interface Commit {
  sha: string;
  tree: string;
  parents: string[];
  message: string;
}

export const modes = { file: "100644", tree: "40000", symlink: "120000", submodule: "160000" };

export class Git {
  private readonly objects: GitProcess;
  private readonly differ: GitProcess;
  private readonly cache = new Map<string, Promise<unknown>>();
  private commitsMade = 0;

  /** `adopted` is an existing git directory, whose objects are borrowed and never written to. */
  constructor(
    readonly directory: string,
    adopted?: string,
  ) {
    for (const folder of ["objects/info", "refs"]) mkdirSync(join(directory, folder), { recursive: true });
    writeFileSync(join(directory, "HEAD"), "ref: refs/heads/main\n");
    if (adopted) {
      writeFileSync(join(directory, "objects/info/alternates"), `${realpathSync(join(adopted, "objects"))}\n`);
      if (existsSync(join(adopted, "shallow"))) copyFileSync(join(adopted, "shallow"), join(directory, "shallow"));
    }
    this.objects = new GitProcess(["--git-dir", directory, "cat-file", "--batch"]);
    this.differ = new GitProcess(["--git-dir", directory, ..."diff-tree --stdin -r -z -M --raw --patch".split(" ")]);
  }

  async read(sha: string, type: "blob" | "tree" | "commit"): Promise<Buffer | undefined> {
    if (!/^[0-9a-f]{40}$/.test(sha)) return undefined;
    let header = "";
    const answer = await this.objects.ask(`${sha}\n`, (chunks, bytes) => {
      header ||= /^.*\n/.exec(Buffer.concat(chunks).toString("latin1", 0, 100))?.[0] ?? "";
      return header.endsWith("missing\n") || bytes > header.length + Number(header.split(" ")[2]);
    });
    return header.split(" ")[1] === type ? answer.subarray(header.length, -1) : undefined;
  }

  async findCommit(sha: string): Promise<Commit | undefined> {
    return this.commit(sha).catch(() => undefined);
  }

  commit(sha: string): Promise<Commit> {
    return this.cached(`commit ${sha}`, async () => {
      const text = (await this.read(sha, "commit"))?.toString();
      if (!text) throw new Error(`No commit ${sha}`);
      const end = text.indexOf("\n\n");
      const parents = [...text.slice(0, end).matchAll(/^parent (\w+)/gm)].map((match) => match[1]!);
      return { sha, tree: text.slice(5, 45), parents, message: text.slice(end + 2).trimEnd() };
    });
  }

  tree(sha: string): Promise<TreeEntry[]> {
    return this.cached(`tree ${sha}`, async () => {
      const bytes = await this.read(sha, "tree");
      if (!bytes) throw new Error(`No tree ${sha}`);
      const entries: TreeEntry[] = [];
      for (let at = 0; at < bytes.length; at = bytes.indexOf(0, at) + 21) {
        const [space, end] = [bytes.indexOf(" ", at), bytes.indexOf(0, at)];
        const [mode, name] = [bytes.toString("utf8", at, space), bytes.toString("utf8", space + 1, end)];
        entries.push({ mode, name, sha: bytes.toString("hex", end + 1, end + 21) });
      }
      return entries;
    });
  }

  /** A tree's entries as the API shows them, with the sizes of blobs. */
  list(tree: string, isRecursive: boolean): Promise<object[]> {
    return this.cached(`list ${tree} ${isRecursive}`, async () => {
      const listing = await this.run("ls-tree", "-z", "--long", ...(isRecursive ? ["-r", "-t"] : []), tree);
      return listing
        .split("\0")
        .flatMap((record) => [...record.matchAll(/(\d+) (\w+) (\w+) +(\S+)\t(.*)/gs)])
        .map(([, mode, type, sha, size, path]) => ({
          path,
          mode,
          type,
          sha,
          size: type === "blob" ? Number(size) || 0 : undefined,
        }));
    });
  }

  async entry(commit: string, path: string): Promise<TreeEntry | undefined> {
    let entry: TreeEntry | undefined = { name: "", mode: modes.tree, sha: (await this.commit(commit)).tree };
    for (const name of path.split("/").filter(Boolean)) {
      if (entry?.mode !== modes.tree) return undefined;
      entry = (await this.tree(entry.sha)).find((child) => child.name === name);
    }
    return entry;
  }

  /** Commits `files` on top of the first parent's tree. */
  async writeCommit(files: Files, parents: string[], message: string): Promise<string> {
    const before = parents[0] && (await this.commit(parents[0])).tree;
    const tree = (await this.writeTree(before, Object.entries(files))) ?? this.write("tree", Buffer.alloc(0));
    const person = `author <author@example.com> ${1_700_000_000 + this.commitsMade++} +0000`;
    const lines = [`tree ${tree}`, ...parents.map((sha) => `parent ${sha}`), `author ${person}`, `committer ${person}`];
    return this.write("commit", Buffer.from(`${lines.join("\n")}\n\n${message}\n`));
  }

  diff(before: string, after: string): Promise<ChangedFile[]> {
    return this.cached(`diff ${before} ${after}`, async () => {
      const trees = `${(await this.commit(before)).tree} ${(await this.commit(after)).tree}\n`;
      // diff-tree echoes a line that names no object, which marks the end of its answer.
      const end = `end ${randomUUID()}\n`;
      const answer = await this.differ.ask(trees + end, (chunks) => Buffer.concat(chunks.slice(-2)).includes(end));
      return parseDiff(answer.toString("utf8", trees.length, answer.length - end.length));
    });
  }

  /** Undefined for unrelated histories. */
  mergeBase(one: string, other: string): Promise<string | undefined> {
    return this.cached(`merge-base ${one} ${other}`, async () => {
      if (one === other) return one;
      const [parentsOfOne, parentsOfOther] = [(await this.commit(one)).parents, (await this.commit(other)).parents];
      if (parentsOfOther.includes(one)) return one;
      if (parentsOfOne.includes(other)) return other;
      return this.run("merge-base", one, other).catch(() => undefined);
    });
  }

  /** The commits that `head` has and `base` lacks, oldest first. */
  commitsBetween(base: string, head: string): Promise<string[]> {
    return this.cached(`rev-list ${base} ${head}`, async () => {
      if (base === head) return [];
      if ((await this.commit(head)).parents.join() === base) return [head];
      return (await this.run("rev-list", "--reverse", `${base}..${head}`)).split("\n").filter(Boolean);
    });
  }

  archive(commit: string, folder: string): Readable {
    const args = ["--git-dir", this.directory, "archive", "--format=tar.gz", "-1", `--prefix=${folder}/`, commit];
    return spawn("git", args, { env: gitEnvironment, stdio: ["ignore", "pipe", "ignore"] }).stdout;
  }

  async run(...args: string[]): Promise<string> {
    const options = { env: gitEnvironment, maxBuffer: 2 ** 28 };
    return (await promisify(execFile)("git", ["--git-dir", this.directory, ...args], options)).stdout.trimEnd();
  }

  close(): void {
    this.objects.close();
    this.differ.close();
  }

  private async writeTree(before: string | undefined, changes: [string, Content | null][]) {
    const entries = new Map((before ? await this.tree(before) : []).map((entry) => [entry.name, entry]));
    const folders = new Map<string, [string, Content | null][]>();
    for (const [path, content] of changes) {
      const [name = "", ...rest] = path.split("/");
      if (rest.length > 0) (folders.get(name) ?? folders.set(name, []).get(name)!).push([rest.join("/"), content]);
      else if (content === null) entries.delete(name);
      else entries.set(name, { name, ...this.writeContent(content) });
    }
    for (const [name, inside] of folders) {
      const old = entries.get(name);
      const sha = await this.writeTree(old?.mode === modes.tree ? old.sha : undefined, inside);
      if (sha) entries.set(name, { name, mode: modes.tree, sha });
      else if (old?.mode === modes.tree) entries.delete(name);
    }
    if (entries.size === 0) return undefined;
    const records = [...entries.values()]
      .map((entry) => ({ entry, key: Buffer.from(entry.mode === modes.tree ? `${entry.name}/` : entry.name) }))
      .sort((a, b) => a.key.compare(b.key))
      .flatMap(({ entry }) => [Buffer.from(`${entry.mode} ${entry.name}\0`), Buffer.from(entry.sha, "hex")]);
    return this.write("tree", Buffer.concat(records));
  }

  private writeContent(content: Content): { mode: string; sha: string } {
    if (typeof content === "string" || ArrayBuffer.isView(content))
      return { mode: modes.file, sha: this.write("blob", Buffer.from(content)) };
    if ("submodule" in content) return { mode: modes.submodule, sha: content.submodule };
    return { mode: modes.symlink, sha: this.write("blob", Buffer.from(content.symlink)) };
  }

  private write(type: string, bytes: Buffer): string {
    const object = Buffer.concat([Buffer.from(`${type} ${bytes.length}\0`), bytes]);
    const sha = createHash("sha1").update(object).digest("hex");
    const folder = join(this.directory, "objects", sha.slice(0, 2));
    const file = join(folder, sha.slice(2));
    if (!existsSync(file)) {
      mkdirSync(folder, { recursive: true });
      writeFileSync(file, deflateSync(object, { level: 1 }));
    }
    return sha;
  }

  private cached<T>(key: string, compute: () => Promise<T>): Promise<T> {
    if (!this.cache.has(key)) this.cache.set(key, compute());
    return this.cache.get(key) as Promise<T>;
  }
}
