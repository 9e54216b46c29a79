// An engine that fails on files named for the way in which it does.
export function learn(files) {
  return files.map(({ path }) => {
    if (path === "throw.c") throw new Error("too deep");
    if (path === "exit.c") process.exit(1);
    if (path === "hang.c") Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);
    return path === "binary.c" ? { path, reason: "binary file" } : { path, facts: [] };
  });
}
