/** Makes PGlite safe on a real disk. As it comes it never syncs, and it spins for ever once its log cannot be written. */

import { closeSync, existsSync, fsyncSync, openSync, readdirSync, renameSync, rmSync, statfsSync } from "node:fs";
import { dirname, join } from "node:path";
import { PGlite, type Extension } from "@electric-sql/pglite";

/** Postgres takes space for its log 16 MB at a time, and cannot go on if it is refused. */
const leastFreeBytes = 32 * 2 ** 20;

export function checkFreeSpace(directory: string): void {
  const { bavail, bsize } = statfsSync(directory);
  if (bavail * bsize >= leastFreeBytes) return;
  throw new Error(`the disk that holds ${directory} is full: iffy waits until ${leastFreeBytes / 2 ** 20} MB are free`);
}

/** The part of Emscripten's file system that syncing needs. PGlite does not promise it, so its version is pinned. */
interface FileSystemHooks {
  NODEFS: { stream_ops: { fsync?: (stream: { nfd: number }) => number } };
}

const settings = ["wal_sync_method=fsync", "max_wal_size=256MB"];

export async function openDurably(directory: string): Promise<PGlite> {
  if (!existsSync(directory)) await create(directory);
  // `-F` turns syncing off.
  const defaults = PGlite.defaultStartParams.filter((parameter) => parameter !== "-F");
  const startParams = [...defaults, ...settings.flatMap((setting) => ["-c", setting])];
  const pglite = await PGlite.create(directory, { startParams, extensions: { exitOnPanic } });
  (pglite.Module as unknown as FileSystemHooks).NODEFS.stream_ops.fsync = ({ nfd }) => {
    fsyncSync(nfd);
    return 0;
  };
  // What recovery from a crash wrote came before the hook.
  syncTree(directory);
  return pglite;
}

/** Postgres panics when only a restart, which replays its log, can keep the data whole. */
const exitOnPanic: Extension = {
  name: "exit-on-panic",
  async setup(_, options) {
    function onAbort(): never {
      console.error(
        "iffy: the embedded database failed; is its disk full? What it committed is safe. Start iffy again.",
      );
      process.exit(2);
    }
    return { emscriptenOpts: { ...options, onAbort } };
  },
};

/** Built under another name, so that a process killed halfway leaves no half-made database. */
async function create(directory: string): Promise<void> {
  const draft = `${directory}.new`;
  rmSync(draft, { recursive: true, force: true });
  await (await PGlite.create(draft, { extensions: { exitOnPanic } })).close();
  syncTree(draft);
  renameSync(draft, directory);
}

function syncTree(directory: string): void {
  const inside = readdirSync(directory, { recursive: true, encoding: "utf8" }).map((path) => join(directory, path));
  for (const path of [...inside, directory, dirname(directory)]) {
    const descriptor = openSync(path, "r");
    try {
      fsyncSync(descriptor);
    } finally {
      closeSync(descriptor);
    }
  }
}
