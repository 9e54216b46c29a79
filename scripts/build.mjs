// The engine is one chunk: its 200 modules took a fifth of a short run to load, and V8 calls faster within one scope.
import { chmodSync } from "node:fs";
import { build } from "rolldown";

const entries = [
  "cli/main",
  // Threads start from these,
  "runtime/tasks",
  "runtime/judge-thread",
  // and the processes of tests and benchmarks from these.
  "cli/service",
  "jobs/config",
  "runtime/shared-knowledge",
];

/** Parts of `src/core` that `iffy check` does not need. */
const apart = /^(?:equivalence|prediction|settings-file|explain|change|heuristics.(?!heuristics|match|sift|written))/;

function isEngine(path) {
  const [, inCore] = path.split(/[\\/]src[\\/]core[\\/]/);
  return inCore !== undefined && !apart.test(inCore);
}

await build({
  input: Object.fromEntries(entries.map((entry) => [entry, `src/${entry}.ts`])),
  platform: "node",
  external: (name, _importer, isResolved) => !isResolved && !name.startsWith("."),
  output: {
    dir: "dist",
    cleanDir: true,
    sourcemap: true,
    sourcemapExcludeSources: true,
    // Two folders down, where `packagePath` expects to be.
    chunkFileNames: "chunks/[name].js",
    codeSplitting: { groups: [{ name: "engine", test: isEngine }] },
  },
});
// For `npm link`, which sets this only once.
chmodSync("dist/cli/main.js", 0o755);
