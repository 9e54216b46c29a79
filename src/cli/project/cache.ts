/**
 * Keeps what each file taught between runs. It cannot go stale: facts are found by a hash of the file's content, never
 * by its name or time, and only by the very build of the engine that learnt them. A cache that is damaged or cannot
 * be written costs time and nothing else.
 *
 * Each project has one file: the facts, an index as JSON, the index's length and its checksum. It is replaced whole,
 * by renaming, so runs at the same time do not disturb each other.
 */

import { createHash, hash, randomUUID } from "node:crypto";
import * as fs from "node:fs";
import { createRequire } from "node:module";
import { homedir } from "node:os";
import { join } from "node:path";
import { crc32 } from "node:zlib";
import type { PackedFacts } from "../../core/knowledge/table-facts.js";
import { packagePath } from "../../runtime/package.js";
import type { LearntFile } from "../../runtime/tasks.js";

export type Lesson = Omit<LearntFile<PackedFacts>, "path">;

type Stored = Omit<Lesson, "facts"> & { offset: number; words: number; checksum: number };

/** Fewer lines than this are learnt again sooner than the cache is rewritten. */
const LINES_WORTH_SAVING = 5_000;
const UNUSED_MS = 14 * 24 * 3600_000;

export class FactCache {
  private readonly folder =
    process.env.IFFY_CACHE_DIR || join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "iffy");
  private readonly build = engineBuild();
  private readonly path: string;
  private readonly old: { descriptor: number; index: Map<string, Stored> } | undefined;
  private readonly used = new Set<string>();
  private readonly unwritten = new Map<string, Lesson>();
  private newLines = 0;
  private draft: { path: string; descriptor: number; length: number; index: Map<string, Stored> } | undefined;
  private isBroken = false;

  constructor(root: string) {
    this.path = join(this.folder, `${hash("sha256", root).slice(0, 32)}.facts`);
    this.old = this.open();
  }

  get(contentId: string): Lesson | undefined {
    const stored = this.old?.index.get(contentId);
    if (!stored) return undefined;
    const { offset, words, checksum, ...counts } = stored;
    const facts = new Int32Array(words);
    fs.readSync(this.old!.descriptor, facts, 0, facts.byteLength, offset);
    if (crc32(facts) !== checksum) return undefined;
    this.used.add(contentId);
    return { ...counts, facts };
  }

  set(contentId: string, lesson: Lesson): void {
    this.unwritten.set(contentId, lesson);
    this.newLines += lesson.lines;
    if (this.newLines >= LINES_WORTH_SAVING) this.tryWriting(() => this.flush());
  }

  /** Keeps what this run used, and no more. */
  close(): void {
    if (this.draft) this.tryWriting(() => this.save());
    if (this.old) fs.closeSync(this.old.descriptor);
  }

  private open(): typeof this.old {
    let descriptor: number | undefined;
    try {
      descriptor = fs.openSync(this.path, "r");
      const trailer = new Uint32Array(2);
      const indexEnd = fs.fstatSync(descriptor).size - trailer.byteLength;
      fs.readSync(descriptor, trailer, 0, trailer.byteLength, indexEnd);
      const index = Buffer.alloc(Math.min(trailer[0]!, indexEnd));
      fs.readSync(descriptor, index, 0, index.length, indexEnd - index.length);
      const { build, entries } = JSON.parse(index.toString()) as { build: string; entries: [string, Stored][] };
      if (crc32(index) === trailer[1] && build === this.build) return { descriptor, index: new Map(entries) };
    } catch {
      // Missing or damaged: all is learnt again.
    }
    if (descriptor !== undefined) fs.closeSync(descriptor);
    return undefined;
  }

  private flush(): void {
    if (!this.draft) {
      // The facts hold names from private code.
      fs.mkdirSync(this.folder, { recursive: true, mode: 0o700 });
      const path = join(this.folder, `${randomUUID()}.facts`);
      this.draft = { path, descriptor: fs.openSync(path, "wx", 0o600), length: 0, index: new Map() };
    }
    const { draft } = this;
    for (const [contentId, { facts, lines, conditions, unparsed, generated }] of this.unwritten) {
      fs.writeFileSync(draft.descriptor, facts);
      const place = { offset: draft.length, words: facts.length, checksum: crc32(facts) };
      draft.index.set(contentId, { lines, conditions, unparsed, generated, ...place });
      draft.length += facts.byteLength;
    }
    this.unwritten.clear();
  }

  private save(): void {
    for (const contentId of this.used) {
      const lesson = this.get(contentId);
      if (lesson) this.unwritten.set(contentId, lesson);
      this.flush();
    }
    const { descriptor, path, index: entries } = this.draft!;
    const index = Buffer.from(JSON.stringify({ build: this.build, entries: [...entries] }));
    fs.writeFileSync(descriptor, index);
    fs.writeFileSync(descriptor, Uint32Array.of(index.length, crc32(index)));
    fs.closeSync(descriptor);
    fs.renameSync(path, this.path);
    this.removeOldFiles();
  }

  private removeOldFiles(): void {
    for (const name of fs.readdirSync(this.folder).filter((name) => /^[\da-f-]{32,36}\.facts$/.test(name))) {
      const path = join(this.folder, name);
      if (Date.now() - fs.statSync(path).atimeMs > UNUSED_MS) fs.rmSync(path);
    }
  }

  private tryWriting(write: () => void): void {
    try {
      if (!this.isBroken) write();
    } catch {
      this.isBroken = true;
      if (this.draft) fs.rmSync(this.draft.path, { force: true });
    }
    this.unwritten.clear();
  }
}

/** A hash of all the code that facts depend on: the build, and the releases of the parser and its grammar. */
function engineBuild(): string {
  const build = createHash("sha256");
  const folder = packagePath("dist");
  const names = fs.readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((name) => name.endsWith(".js"));
  for (const name of names.sort()) build.update(fs.readFileSync(join(folder, name)));
  const require = createRequire(import.meta.url);
  build.update(fs.readFileSync(require.resolve("tree-sitter-wasms/package.json")));
  build.update(fs.readFileSync(join(require.resolve("web-tree-sitter"), "../package.json")));
  return build.digest("hex");
}
