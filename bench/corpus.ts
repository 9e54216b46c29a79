/** How much iffy says about whole projects, and how much of that is worth acting on. */

import { Command, Option } from "commander";
import { checkProject, type JudgedFinding, listProjects, type Run, withEmptyModel } from "./corpus/projects.js";
import { printBugs, printFindings, printNoise } from "./corpus/report.js";

const options = new Command("bench:corpus")
  .addOption(
    new Option("--part <part>", "which projects (default: all for tables, tuning for findings)").choices([
      "tuning",
      "second-round",
      "fresh",
      "all",
    ]),
  )
  .option("--fresh", "let `all` include the projects that are first run after tuning")
  .option("--project <names...>", "only these projects")
  .option("--confidence <number>", "the least confidence that is reported (default: iffy's own)")
  .option("--rule <names...>", "only these rules' findings")
  .option("--no-learning", "learn nothing from the project, which leaves the base model")
  .option("--unjudged", "print the findings that have no verdict, with their code")
  .option("--noise", "print the findings judged not worth acting on, with their code")
  .option("--bugs", "after the tables, list the findings judged to be bugs")
  .option("--context <lines>", "lines of code before a printed finding; half as many follow it", Number, 8)
  .parse()
  .opts<{
    part?: string;
    fresh?: true;
    project?: string[];
    confidence?: string;
    rule?: string[];
    learning: boolean;
    unjudged?: true;
    noise?: true;
    bugs?: true;
    context: number;
  }>();

const printsCode = options.unjudged ?? options.noise;
// Code that is kept aside is shown only to someone who asks for its part.
const part = options.part ?? (printsCode ? "tuning" : "all");
const projects = listProjects(options.fresh ?? part === "fresh").filter(
  (project) => ["all", project.part].includes(part) && (options.project?.includes(project.name) ?? true),
);
if (projects.length === 0) throw new Error(`No such project is in the part "${part}".`);

const runs = options.learning ? checkAll([]) : withEmptyModel((model) => checkAll(["--model", model]));
if (!printsCode) printNoise(runs);
else for (const run of runs) printFindings({ ...run, findings: run.findings.filter(isAskedFor) }, options.context);
if (options.bugs) printBugs(runs);

function checkAll(flags: string[]): Run[] {
  const threshold = options.confidence === undefined ? [] : ["--confidence", options.confidence];
  return projects.map((project) => {
    const run = checkProject(project, [...flags, ...threshold]);
    return { ...run, findings: run.findings.filter(({ rule }) => options.rule?.includes(rule) ?? true) };
  });
}

function isAskedFor({ verdict }: JudgedFinding): boolean {
  return Boolean(verdict ? options.noise && !verdict.useful : options.unjudged);
}
