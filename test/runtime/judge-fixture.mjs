/** The engine's thread, but with the faults that a file's name asks for. */
import { parentPort } from "node:worker_threads";

parentPort.on("message", ({ files = [] }) => {
  if (files.some(({ path }) => path === "hang.c")) for (;;);
  if (files.some(({ path }) => path.startsWith("crash"))) throw new RangeError("Maximum call stack size exceeded");
});
await import("../../dist/runtime/judge-thread.js");
