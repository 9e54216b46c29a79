#!/usr/bin/env node
/** The entry point. Any failure ends in one line on standard error and exit code 2; `IFFY_DEBUG=1` adds the stack. */

import { Command, CommanderError } from "commander";
import { packageVersion } from "../runtime/package.js";
import { addCommands } from "./commands.js";

// `iffy check | head` closes the pipe early, which is no error.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") fail(error);
});

const program = new Command("iffy")
  .description("Reviews the conditions in C and C++ code, on pull requests or on the command line.")
  .version(packageVersion())
  .exitOverride()
  .configureOutput({ outputError: (text) => printError(text.replace(/^error: /, "")) });
addCommands(program);

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : 2;
  else fail(error);
}

function fail(error: unknown): never {
  if (process.env.IFFY_DEBUG) console.error(error);
  else printError(error instanceof Error ? error.message : String(error));
  process.exit(2);
}

function printError(message: string): void {
  console.error(`iffy: ${message.trim().replace(/\s*\n\s*/g, " ")}`);
}
