/** The options and help of the commands that review code on this machine. */

import { existsSync } from "node:fs";
import { type Command, InvalidArgumentError, Option } from "commander";
import { lazy } from "./lazy.js";

export function addCheckCommands(program: Command): void {
  addCheck(program);
  addTrain(program);
  addExplain(program);
  addAlias(program);
  addEquiv(program);
  program
    .command("rules")
    .description("Lists the rules, or explains one with examples.")
    .argument("[name]", "a rule's name")
    .addOption(formatOption("text", "json"))
    .addHelpText("after", examples(["iffy rules negation-precedence", "why it matters, and what it leaves alone"]))
    .action(lazy(() => import("./rules.js")));
}

function addCheck(program: Command): void {
  const command = program
    .command("check")
    .summary("Reviews files or folders.")
    .description("Reviews files or folders, having learnt from the repository around them.")
    .argument("[path...]", "files or folders (default: this folder)")
    .option("--diff <ref>", "only what changed since the merge base with <ref>, uncommitted work included")
    .option("--staged", "only what is staged for commit, as it is staged")
    .addOption(formatOption("text", "json", "sarif", "github"))
    .option("--confidence <least>", "from 0 to 1; lower finds more, and errs more (default: 0.8)", parseShare)
    .option("--baseline <file>", "hide the findings that this file lists")
    .addOption(
      new Option("--write-baseline <file>", "accept all present findings, by listing them there").conflicts([
        "baseline",
        "diff",
        "staged",
        "fix",
      ]),
    )
    .addOption(new Option("--fix", "apply the rewrites that are proved to keep the behaviour").conflicts("staged"))
    .option("--verbose", "list all that was skipped");
  addKnowledgeOptions(command)
    .addHelpText(
      "after",
      examples(
        ["iffy check", "everything in this folder"],
        ["iffy check src/net.c", "one file"],
        ["iffy check --diff main", "what this branch changes"],
        ["iffy check --format sarif > iffy.sarif", "for code scanning"],
        ["iffy check --write-baseline iffy.json", "accept old findings, then:"],
        ["iffy check --baseline iffy.json", "see only new ones"],
      ),
    )
    .action(lazy(() => import("./check.js")));
}

function addTrain(program: Command): void {
  program
    .command("train")
    .description("Learns from files or folders, and writes a model for --model.")
    .argument("<path...>", "files or folders")
    .requiredOption("--out <file>", "the model to write")
    .addOption(formatOption("text", "json"))
    .addOption(threadsOption())
    .option("--verbose", "list all that was skipped")
    .addHelpText(
      "after",
      examples(
        ["iffy train ~/src/server ~/src/client --out team.iffy", "learn from both, then:"],
        ["iffy check --model team.iffy plugin/", "judge other code by them"],
      ),
    )
    .action(lazy(() => import("./train.js")));
}

function addExplain(program: Command): void {
  const command = program
    .command("explain")
    .description("Shows a condition's blocks, patterns, counts and score.")
    .argument("<file:line>", "where the condition is")
    .addOption(formatOption("text", "json"));
  addKnowledgeOptions(command)
    .addHelpText("after", examples(["iffy explain src/net.c:120", "why this line is flagged, or is not"]))
    .action(lazy(() => import("./explain.js")));
}

function addAlias(program: Command): void {
  program
    .command("alias")
    .description("Says whether two pointers must, may or cannot be equal just before a line runs.")
    .argument("<file:line>", "a line within a function")
    .argument("<pointer>", "an expression, as it would be written on that line")
    .argument("<other>", "another")
    .addOption(includeOption())
    .addOption(formatOption("text", "json"))
    .addHelpText("after", examples(["iffy alias src/list.c:42 node 'head->next'", "must, may or no"]))
    .action(lazy(() => import("./alias.js")));
}

function addEquiv(program: Command): void {
  program
    .command("equiv")
    .description("Says whether two versions of a function do the same, or gives an input on which they differ.")
    .argument("<old>", "a file with the old version")
    .argument("<new>", "a file with the new version")
    .requiredOption("--function <name>", "the function, or `Class::method`")
    .addOption(includeOption())
    .addOption(new Option("--bits <count>", "the width of `long` (default: either)").choices(["32", "64"]))
    .addOption(new Option("--char <sign>", "the sign of `char` (default: either)").choices(["signed", "unsigned"]))
    .addOption(formatOption("text", "json"))
    .addHelpText("after", examples(["iffy equiv old.c new.c --function clamp", "equivalent, different or unknown"]))
    .addHelpText("after", "\nIt exits with 0 only if they are proved equivalent.")
    .action(lazy(() => import("./equiv.js")));
}

function includeOption(): Option {
  const option = new Option("-I, --include <folder>", "look for headers there too (repeatable)");
  return option.argParser((next, all?: string[]) => {
    if (!existsSync(`${next}/.`)) throw new InvalidArgumentError("There is no such folder.");
    return [...(all ?? []), next];
  });
}

function addKnowledgeOptions(command: Command): Command {
  return command
    .option("--model <file>", "use a model from `iffy train` instead of learning from the repository")
    .option("--no-cache", "neither read nor write the cache of what each file taught")
    .addOption(threadsOption());
}

function formatOption(...formats: string[]): Option {
  return new Option("--format <name>", "the form of the output").choices(formats).default("text");
}

function threadsOption(): Option {
  return new Option("--threads <count>", "how many cores to use (default: all, up to 8)").argParser((text) => {
    if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError("Expected a whole number from 1 up.");
    return Number(text);
  });
}

function parseShare(text: string): number {
  const share = Number(text);
  if (text.trim() === "" || !(share >= 0 && share <= 1))
    throw new InvalidArgumentError("Expected 0 to 1, such as 0.6.");
  return share;
}

function examples(...rows: [command: string, purpose: string][]): string {
  const width = Math.max(...rows.map(([command]) => command.length));
  return ["\nExamples:", ...rows.map(([command, purpose]) => `  ${command.padEnd(width)}  # ${purpose}`)].join("\n");
}
