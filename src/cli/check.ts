/** `iffy check`: learn from each project, review the files asked for, and print the findings. */

import { Threads } from "../runtime/threads.js";
import { applyFixes } from "./fix.js";
import { findProjects } from "./project/project.js";
import { type ReviewOptions, reviewProject } from "./project/reviewing.js";
import { emptyReport, sortReport } from "./report.js";

/** What a run does not use is not loaded: a check of one file is mostly start-up. */
const formats = {
  text: async () => (await import("./formats/text.js")).formatText,
  json: async () => (await import("./formats/json.js")).formatJson,
  sarif: async () => (await import("./formats/sarif.js")).formatSarif,
  github: async () => (await import("./formats/github.js")).formatGitHub,
};

export interface CheckOptions extends ReviewOptions {
  format: keyof typeof formats;
  baseline?: string;
  writeBaseline?: string;
  fix?: boolean;
  verbose?: boolean;
}

export async function run(paths: string[], options: CheckOptions): Promise<number> {
  const hasBaseline = options.baseline !== undefined || options.writeBaseline !== undefined;
  const applyBaseline = hasBaseline ? (await import("./baseline.js")).openBaseline(options) : undefined;
  const report = emptyReport();
  const threads = new Threads(options.threads);
  try {
    for (const project of await findProjects(paths.length > 0 ? paths : ["."])) {
      await reviewProject(project, threads, options, report);
    }
  } finally {
    await threads.close();
  }
  sortReport(report);

  applyBaseline?.(report);
  if (options.fix) applyFixes(report);

  const format = await formats[options.format]();
  process.stdout.write(format(report, options.verbose ?? false));
  return report.findings.length > 0 ? 1 : 0;
}
