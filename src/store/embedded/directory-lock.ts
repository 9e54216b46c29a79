/**
 * Keeps a second process out of the embedded database, where it would silently lose commits. The lock is a listening
 * socket in the directory: unlike a process id or a time stamp it dies with its process, holds while that process is
 * busy, and is seen from other containers.
 */

import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { readdir, rm, symlink } from "node:fs/promises";
import { connect, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

export class DirectoryInUse extends Error {}

/** Returns the function that unlocks. */
export async function lockDirectory(directory: string): Promise<() => Promise<void>> {
  const ownName = `lock-${randomBytes(6).toString("hex")}`;
  const server = createServer((socket) => socket.destroy()).unref();
  const unlock = async (): Promise<void> => {
    server.close();
    await rm(join(directory, ownName), { force: true });
  };
  // A socket's path may have only about 100 bytes.
  const shortcut = join(tmpdir(), `iffy-${ownName}`);
  await symlink(resolve(directory), shortcut);
  try {
    // Listening comes before looking, so of two processes that start together at least one sees the other.
    await once(server.listen(join(shortcut, ownName)), "listening");
    for (const name of await readdir(directory)) {
      if (!name.startsWith("lock-") || name === ownName) continue;
      if (await isListening(join(shortcut, name))) {
        throw new DirectoryInUse(
          `another iffy process is using the embedded database in ${directory}. ` +
            "Stop it first, or set DATABASE_URL to run several processes on Postgres.",
        );
      }
      await rm(join(directory, name), { force: true });
    }
    return unlock;
  } catch (error) {
    await unlock();
    throw error;
  } finally {
    await rm(shortcut);
  }
}

async function isListening(path: string): Promise<boolean> {
  const socket = connect(path);
  try {
    await once(socket, "connect");
    return true;
  } catch (error) {
    return !["ECONNREFUSED", "ENOENT"].includes((error as NodeJS.ErrnoException).code ?? "");
  } finally {
    socket.destroy();
  }
}
