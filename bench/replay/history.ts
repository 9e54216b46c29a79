/** Chooses the commits of a public project that are replayed as pull requests. */

import { execFileSync } from "node:child_process";
import { z } from "zod";
import { claimsRefactoring } from "../../src/core/equivalence/rewrites/rewrite.js";
import { gitDirectory } from "../corpora.js";
import { readData } from "../labels.js";

export interface Commit {
  sha: string;
  parent: string;
  subject: string;
}

export interface History {
  name: string;
  gitDirectory: string;
  /** Oldest first. A merge stands for all that it brought in. */
  commits: Commit[];
}

export interface Choice {
  /** A name in `corpus.json`, or `owner/name`. */
  project: string;
  from?: string;
  commits: number;
  refactorings?: boolean;
}

const Corpus = z.array(z.object({ name: z.string(), repo: z.string().optional(), commit: z.string().optional() }));

/** The commits that follow `from`, or else the pin. Without either, the latest. */
export function chooseHistory({ project, from, commits: count, refactorings }: Choice): History {
  const pinned = Corpus.parse(JSON.parse(readData("corpus.json"))).find(({ name }) => name === project);
  const name = pinned?.repo ?? project;
  const directory = gitDirectory(name);
  const start = from ?? pinned?.commit;
  const range = start ? ["--ancestry-path", `${start}..HEAD`] : ["HEAD"];
  const command = ["--git-dir", directory, "log", "--first-parent", "--reverse", "--format=%H%x00%P%x00%s", ...range];
  const log = execFileSync("git", command, { encoding: "utf8", maxBuffer: Infinity });
  const all = log.split("\n").flatMap((line): Commit[] => {
    const [sha = "", parents = "", subject = ""] = line.split("\0");
    const isWanted = parents !== "" && (!refactorings || claimsRefactoring({ title: subject, labels: [] }));
    return isWanted ? [{ sha, parent: parents.split(" ")[0]!, subject }] : [];
  });
  if (all.length === 0) throw new Error(`${name} has no such commits.`);
  return { name, gitDirectory: directory, commits: start ? all.slice(0, count) : all.slice(-count) };
}
