/** The list of commands. Each loads its code only when it runs, so `iffy check` never pays for the App. */

import type { Command } from "commander";
import { addCheckCommands } from "./check-commands.js";
import { lazy } from "./lazy.js";

export function addCommands(program: Command): void {
  addCheckCommands(program);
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
  program
    .command("doctor")
    .description("Checks the App's credentials, permissions, database, queue and recent deliveries.")
    .addHelpText("after", "\nRun it in the folder and environment of `iffy serve`. It exits with 1 if a check fails.")
    .action(lazy(() => import("./doctor.js")));
  program
    .command("backup")
    .description("Writes the App's database to a file.")
    .argument("<file>")
    .action(lazy(async () => ({ run: (await import("./backup.js")).backUp })));
  program
    .command("restore")
    .description("Reads a backup into an empty database, embedded or Postgres.")
    .argument("<file>")
    .action(lazy(async () => ({ run: (await import("./backup.js")).restore })));
  program.addHelpText("after", "\nExit codes: 0 nothing found, 1 findings, 2 error.");
}
