/** What a repository's code is judged by. Nothing here comes from a pull request's own files. */

import type { FetchTallies } from "../../core/change.js";
import type { Heuristics } from "../../core/heuristics/heuristics.js";
import { parseSettings } from "../../core/settings-file.js";
import type { Settings } from "../../core/settings.js";
import type { RepositoryName } from "../../github/client.js";
import { readSettingsFiles } from "../../github/configuration.js";
import { loadParser } from "../../runtime/parser.js";
import { loadHeuristics } from "../../store/generations.js";
import { fetchTallies } from "../../store/knowledge.js";
import { findTraining, type Training } from "../../store/knowledge/trainings.js";
import type { Context } from "../job.js";

export interface Grounds {
  settings: Settings;
  /** Mistakes in the settings. */
  problems: string[];
  heuristics: Heuristics;
  training: Training | undefined;
  fetchTallies: FetchTallies;
}

/** `isPrivate` must be as GitHub has it now: it decides whether what private repositories taught may be used. */
export async function groundsFor(
  { github, database }: Context,
  repository: RepositoryName & { id: number; installationId: number; isPrivate: boolean },
  ref: string,
): Promise<Grounds> {
  const [parser, files, heuristics, training] = await Promise.all([
    loadParser(),
    readSettingsFiles(github.installation(repository.installationId), repository, ref),
    loadHeuristics(database, repository),
    findTraining(database, repository.id),
  ]);
  return {
    ...parseSettings(parser, files.repository, files.organisation),
    heuristics,
    training,
    fetchTallies: (keys) => fetchTallies(database, repository, keys),
  };
}
