import * as fs from "node:fs";
import { dirname } from "node:path";
import { withFile } from "./errors.js";

/** Replaces a file whole or not at all, keeping its permissions and any link to it. */
export function replaceFile(path: string, content: Uint8Array | string): void {
  withFile(path, () => {
    const old = fs.statSync(path, { throwIfNoEntry: false });
    // Such as /dev/null.
    if (old && !old.isFile()) return fs.writeFileSync(path, content);
    if (old) fs.accessSync(path, fs.constants.W_OK);
    const real = old ? fs.realpathSync(path) : path;
    const draft = `${real}.${process.pid}.tmp`;
    try {
      fs.writeFileSync(draft, content, { flag: "wx" });
      if (old) fs.chmodSync(draft, old.mode);
      if (old && process.getuid?.() === 0) fs.chownSync(draft, old.uid, old.gid);
      fs.renameSync(draft, real);
    } finally {
      fs.rmSync(draft, { force: true });
    }
  });
}

/** Fails before any long work if the path cannot be written, or holds something that a slip would destroy. */
export function checkOutputPath(path: string, kind: string, isOfKind: () => boolean): void {
  withFile(path, () => {
    const old = fs.statSync(path, { throwIfNoEntry: false });
    if (old?.isDirectory()) throw new Error(`${path} is a folder: name a file`);
    fs.accessSync(old ? path : dirname(path), fs.constants.W_OK);
    if (old?.isFile() && old.size > 0 && !isOfKind()) {
      throw new Error(`${path} is not ${kind}, so it was not overwritten`);
    }
  });
}
