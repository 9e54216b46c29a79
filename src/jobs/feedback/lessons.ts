import type { Finding } from "../../core/finding.js";
import { traitsOf } from "../../core/heuristics/heuristics.js";
import { appliesTo, type Lesson } from "../../core/heuristics/lessons.js";
import { readRepository } from "../../github/installations.js";
import { loadLessons } from "../../store/generations.js";
import type { Repository } from "../../store/installations.js";
import type { Context } from "../job.js";

/** The lessons that bear on a finding, as far as they may be told in its repository. */
export async function lessonsAbout(context: Context, repository: Repository, finding: Finding): Promise<Lesson[]> {
  // The event that says it has become public can be late, or lost.
  const isPrivate = repository.isPrivate && (await readRepository(context.github, repository))?.isPrivate === true;
  const lessons = await loadLessons(context.database, { ...repository, isPrivate });
  return lessons.filter((lesson) => appliesTo(lesson, { repository: repository.id, finding: traitsOf(finding) }));
}
