/** Runs git in a project's root. */

import { execFile } from "node:child_process";

export function git(root: string, parameters: string[], input?: string): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    const options = { cwd: root, encoding: "buffer", maxBuffer: Infinity } as const;
    const child = execFile("git", ["--no-optional-locks", ...parameters], options, (error, output, errors) => {
      if (!error) return resolve(output);
      const cause = error.code === "ENOENT" ? "it is not installed" : errors.toString().replace(/^fatal: /, "");
      reject(new Error(`git ${parameters[0]} failed in ${root}: ${cause.split("\n")[0]}`));
    });
    // If git has already ended, the callback reports why.
    child.stdin?.on("error", () => {}).end(input);
  });
}

/** The fields of a command's `-z` output. */
export async function gitFields(root: string, parameters: string[]): Promise<string[]> {
  return (await git(root, parameters)).toString().split("\0").slice(0, -1);
}

/** The one line that a command prints, or undefined if it fails. */
export function gitAnswer(root: string, parameters: string[]): Promise<string | undefined> {
  return git(root, parameters).then(
    (output) => output.toString().trim(),
    () => undefined,
  );
}

export async function readBlobs(root: string, ids: string[]): Promise<Buffer[]> {
  if (ids.length === 0) return [];
  const output = await git(root, ["cat-file", "--batch"], `${ids.join("\n")}\n`);
  let at = 0;
  return ids.map((id) => {
    const start = output.indexOf("\n", at) + 1;
    const size = Number(output.toString("latin1", at, start).split(" ")[2]);
    if (Number.isNaN(size)) throw new Error(`the repository in ${root} lacks the object ${id}`);
    at = start + size + 1;
    return output.subarray(start, start + size);
  });
}
