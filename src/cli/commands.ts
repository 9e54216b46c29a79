/** The list of commands. Each loads its code only when it runs, so `iffy check` never pays for the App. */

import type { Command } from "commander";

export function addCommands(program: Command): void {
  program
    .command("serve")
    .description("Runs the GitHub App: webhooks, dashboard and workers.")
    .option("--no-workers", "leave the jobs to `iffy worker`")
    .action(lazy(() => import("./serve.js")));
  program
    .command("worker")
    .description("Runs the App's jobs only, as one of any number of workers.")
    .option("--port <port>", "serve /healthz, /readyz and /metrics there")
    .action(lazy(() => import("./worker.js")));
  program.addHelpText("after", "\nExit codes: 0 nothing found, 1 findings, 2 error.");
}

/** A command's module exports `run`, which takes commander's arguments and options and may return an exit code. */
export function lazy<Parameters extends unknown[]>(
  load: () => Promise<{ run: (...parameters: Parameters) => Promise<number | void> | number | void }>,
): (...parameters: Parameters) => Promise<void> {
  return async (...parameters) => {
    const { run } = await load();
    process.exitCode = (await run(...parameters)) ?? process.exitCode;
  };
}
