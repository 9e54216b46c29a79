/** What iffy says of one case, with all that it has learnt and with less. */

import type { Finding } from "../../src/core/finding.js";
import { combineKnowledge, type Knowledge, noKnowledge } from "../../src/core/knowledge/knowledge.js";
import { review } from "../../src/core/review.js";
import { defaultSettings } from "../../src/core/settings.js";
import { createExclusions } from "../../src/core/source/exclusions.js";
import { isSkipped, openSource } from "../../src/core/source/source-file.js";
import type { Parser } from "../../src/core/syntax/parser.js";
import type { Repository } from "./answers.js";
import { type Case, findHit, type Hit, overlapping } from "./cases.js";
import { readFiles } from "./git.js";

export interface Engine {
  parser: Parser;
  base: Knowledge;
  /** The least confidence that counts. */
  confidence: number;
}

/** A case's file before or after its fix, and the lines of the condition. */
export interface Version {
  bytes: Uint8Array;
  line: number;
  endLine: number;
}

export interface Outcome {
  bug: Case;
  faulty: Version;
  fixed: Version;
  hit?: Hit | undefined;
  baseModelHit?: Hit | undefined;
  noKnowledgeHit?: Hit | undefined;
  /** For a miss: why, and what was said of those lines. */
  miss?: { reason: string; finding?: Finding };
}

export function runCase(engine: Engine, gitDirectory: string, bug: Case, repository: Repository): Outcome {
  const { parser, base, confidence } = engine;
  const [faulty, fixed] = readVersions(gitDirectory, bug);
  const outcome = { bug, faulty, fixed };

  const file = openSource(parser, bug.path, faulty.bytes);
  const exclusionOf = createExclusions({ gitattributes: repository.gitattributes, ignore: [] });
  const reason = isSkipped(file) ? file.reason : exclusionOf(bug.path, file.generated);
  if (reason) return { ...outcome, miss: { reason: `skipped: ${reason}` } };

  const knowledge = combineKnowledge(repository.knowledge, base);
  const check = (version: Version, known: Knowledge, least = confidence): Finding[] =>
    reviewLines(parser, bug.path, version, known, least);
  const hitWith = (known: Knowledge): Hit | undefined => findHit(bug, check(faulty, known), () => check(fixed, known));
  const hits = { hit: hitWith(knowledge), baseModelHit: hitWith(base), noKnowledgeHit: hitWith(noKnowledge) };
  if (hits.hit) return { ...outcome, ...hits };

  const [finding] = overlapping(check(faulty, knowledge, 0), bug.line, bug.endLine);
  const why = !finding ? "silent" : finding.confidence < confidence ? "not confident" : "also after the fix";
  return { ...outcome, ...hits, miss: { reason: why, finding } };
}

function readVersions(gitDirectory: string, bug: Case): [Version, Version] {
  const names = [bug.parent, bug.fix].map((commit) => ({ path: bug.path, blob: `${commit}:${bug.path}` }));
  const [faulty, fixed] = readFiles(gitDirectory, names);
  if (!faulty || !fixed) throw new Error(`${gitDirectory} lacks ${bug.path} at ${bug.parent} or ${bug.fix}.`);
  return [
    { bytes: faulty.bytes, line: bug.line, endLine: bug.endLine },
    { bytes: fixed.bytes, line: bug.fixedLine, endLine: bug.fixedEndLine },
  ];
}

/** As for a pull request that wrote those lines. The file is opened anew, so that it remembers no other knowledge. */
function reviewLines(parser: Parser, path: string, version: Version, knowledge: Knowledge, least: number): Finding[] {
  const file = openSource(parser, path, version.bytes);
  if (isSkipped(file)) return [];
  const lines = new Set(Array.from({ length: version.endLine - version.line + 1 }, (_, at) => version.line + at));
  const change = { before: [], addedLines: new Map([[path, lines]]) };
  return review({ files: [file], knowledge, settings: { ...defaultSettings, confidence: least }, change }).findings;
}
