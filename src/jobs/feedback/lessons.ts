import type { Finding } from "../../core/finding.js";
import { traitsOf } from "../../core/heuristics/heuristics.js";
import { appliesTo, type Lesson } from "../../core/heuristics/lessons.js";
import { unlessMissing } from "../../github/errors.js";
import { loadLessons } from "../../store/generations.js";
import type { Repository } from "../../store/installations.js";
import type { Context } from "../job.js";

/** The lessons that bear on a finding, as far as they may be told in its repository. */
export async function lessonsAbout(context: Context, repository: Repository, finding: Finding): Promise<Lesson[]> {
  const isPrivate = repository.isPrivate && (await isStillPrivate(context, repository));
  const lessons = await loadLessons(context.database, { ...repository, isPrivate });
  return lessons.filter((lesson) => appliesTo(lesson, { repository: repository.id, finding: traitsOf(finding) }));
}

/** The event that says otherwise can be late, or lost. */
async function isStillPrivate({ github }: Context, { id, installationId, owner, name }: Repository): Promise<boolean> {
  const reply = await unlessMissing(github.installation(installationId).rest.repos.get({ owner, repo: name }));
  return reply?.data.id === id && reply.data.private;
}
