/**
 * What votes taught: the lessons in effect, their export, and each generation with its votes and its undo. A lesson
 * quotes names and paths, so it is shown only to someone who may see every repository that taught it.
 */

import type { VNode } from "preact";
import { heuristicsAsYaml } from "../../core/heuristics/export.js";
import {
  describeChange,
  describeLesson,
  heuristicsFor,
  type Change,
  type Lesson,
} from "../../core/heuristics/lessons.js";
import { code } from "../../core/markdown.js";
import { counted, grouped } from "../../core/numbers.js";
import { undoGeneration } from "../../jobs/feedback/actions.js";
import { listVoteIds, readVotes, type PlacedVote } from "../../store/finding-search.js";
import { findGeneration, listGenerations, loadLessons, type Generation } from "../../store/generations.js";
import { listDismissed } from "../../store/votes.js";
import { page, redirect, Refusal, type Reply } from "../pages/reply.js";
import type { VisibleRepository } from "./access.js";
import { repositoryOf, VoteWords } from "./finding-parts.js";
import { Prose, Time, visible } from "./format.js";
import { chosenRepository, Empty, Layout, notFound, OwnForm, pageNumberOf, Pager, RepositorySelect } from "./layout.js";
import type { Visit } from "./layout.js";
import { accountPath, localPath } from "./paths.js";

const pageSize = 10;
/** A weight can rest on thousands of votes, and a first generation can hold hundreds of lessons. */
const most = { votes: 10, changes: 10, lessons: 100, lessonsUnfolded: 8 };

export async function learntPage(visit: Visit): Promise<Reply> {
  const { context, account, fields } = visit;
  const repository = chosenRepository(visit);
  const number = pageNumberOf(fields);
  const paging = {
    limit: pageSize + 1,
    offset: (number - 1) * pageSize,
    audience: repository.isPrivate ? "private" : "public",
  } as const;
  const listed = await listGenerations(context.database, account.installationId, paging);
  const maySee = await openLessons(visit);
  const generations = listed.slice(0, pageSize).map((generation) => asSeen(visit, generation, maySee));
  const voteIds = generations.flatMap(({ changes }) => changes.slice(0, most.changes).flatMap(shownVotes));
  const votes = new Map((await readVotes(context.database, idsOf(visit), voteIds)).map((vote) => [vote.id, vote]));

  return page(
    <Layout visit={visit} tab="learnt" title="What iffy learnt">
      <div class="heading">
        <h1>What iffy learnt</h1>
        <form class="filters">
          <RepositorySelect visit={visit} />
          <button>Show</button>
        </form>
      </div>
      {number === 1 && (
        <InEffect visit={visit} repository={repository} {...await visibleLessons(visit, repository, maySee)} />
      )}
      <div>
        <h2>Generations</h2>
        <p class="muted">
          {repository.isPrivate
            ? "Private repositories share these, which every vote shapes."
            : "Public repositories share these, which only votes in public repositories shape."}
        </p>
      </div>
      {generations.length === 0 ? (
        <Empty title="No generations yet">
          Vote on <a href={accountPath(account, "findings")}>findings</a>, or react to iffy's comments. When other
          heuristics would agree better with the votes, they become a generation.
        </Empty>
      ) : (
        <ol class="card list">
          {generations.map((generation) => (
            <Entry visit={visit} generation={generation} votes={votes} />
          ))}
        </ol>
      )}
      <Pager visit={visit} tab="learnt" page={number} hasNext={listed.length > pageSize} />
    </Layout>,
  );
}

export async function exportHeuristics(visit: Visit): Promise<Reply> {
  const repository = chosenRepository(visit);
  const { lessons, withheld } = await visibleLessons(visit, repository, await openLessons(visit));
  const heuristics = heuristicsFor(lessons, repository.id);
  for (const fingerprint of await listDismissed(visit.context.database, repository.id))
    heuristics.allow.push({ fingerprint });
  return {
    status: 200,
    headers: {
      "content-type": "application/yaml; charset=utf-8",
      "content-disposition": 'attachment; filename="iffy.yml"',
    },
    body: heuristicsAsYaml(heuristics) + (withheld > 0 ? `# Left out: ${describeWithheld(withheld)}\n` : ""),
  };
}

export async function undo(visit: Visit): Promise<Reply> {
  const { context, account, session, fields, id } = visit;
  const { installationId } = account;
  const generation = await findGeneration(context.database, installationId, id);
  if (!generation) throw notFound();
  if (!mayUndo(visit, generation)) {
    throw new Refusal(
      403,
      "Only maintainers undo",
      "Undoing takes write access to each repository where its votes were cast.",
    );
  }
  // A second click finds it undone already, which is what was asked for.
  await undoGeneration(context, { installationId, id, login: session.login });
  return redirect(localPath(fields.next));
}

type MaySee = (lesson: Lesson) => boolean;

/** A vote that was taken back has left no trace of its repository, so it counts as closed. */
async function openLessons(visit: Visit): Promise<MaySee> {
  if (visit.account.isWhole) return () => true;
  const open = await listVoteIds(visit.context.database, idsOf(visit));
  return ({ votes }) => votes.every((id) => open.has(id));
}

async function visibleLessons(
  { context }: Visit,
  repository: VisibleRepository,
  maySee: MaySee,
): Promise<{ lessons: Lesson[]; withheld: number }> {
  const all = await loadLessons(context.database, repository);
  const lessons = all.filter(maySee);
  return { lessons, withheld: all.length - lessons.length };
}

type SeenGeneration = Generation & { withheld: number };

function asSeen(visit: Visit, generation: Generation, maySee: MaySee): SeenGeneration {
  const seesAll = generation.repositoryIds.every((id) => idsOf(visit).includes(id));
  const changes = generation.changes.filter(({ lesson }) => seesAll || maySee(lesson));
  return { ...generation, changes, withheld: generation.changes.length - changes.length };
}

/** An undo sets votes aside, so it takes the right to vote wherever they were cast. */
function mayUndo({ account }: Visit, { newVoteRepositoryIds: ids }: Generation): boolean {
  return ids.length > 0 && ids.every((id) => account.repositories.some((each) => each.id === id && each.canWrite));
}

function idsOf({ account }: Visit): number[] {
  return account.repositories.map(({ id }) => id);
}

function shownVotes({ lesson }: Change): number[] {
  return lesson.votes.slice(-most.votes).reverse();
}

function describeWithheld(count: number): string {
  return `${counted(count, "lesson")} from repositories that you cannot see.`;
}

function InEffect(props: { visit: Visit; repository: VisibleRepository; lessons: Lesson[]; withheld: number }): VNode {
  const { visit, repository, lessons, withheld } = props;
  const list = (
    <ul class="plain">
      {lessons.slice(0, most.lessons).map((lesson) => (
        <li>
          <Prose text={describeLesson(lesson, code, repository.name)} />
        </li>
      ))}
      {lessons.length > most.lessons && (
        <li class="muted">And {grouped(lessons.length - most.lessons)} more, which the export has.</li>
      )}
    </ul>
  );
  return (
    <section class="card">
      <div class="heading">
        <h2>In effect in {repository.name}</h2>
        <a class="button" href={accountPath(visit.account, "learnt/export", { repository: repository.name })}>
          Export as iffy.yml
        </a>
      </div>
      {lessons.length + withheld === 0 && <p class="muted">No lessons. Findings that were voted down stay hidden.</p>}
      {lessons.length > most.lessonsUnfolded ? (
        <details>
          <summary>{counted(lessons.length, "lesson")}</summary>
          {list}
        </details>
      ) : (
        lessons.length > 0 && list
      )}
      {withheld > 0 && <p class="muted">Not shown: {describeWithheld(withheld)}</p>}
    </section>
  );
}

function Entry({
  visit,
  generation,
  votes,
}: {
  visit: Visit;
  generation: SeenGeneration;
  votes: Map<number, PlacedVote>;
}): VNode {
  const { id, number, changes, replay, newVotes, createdAt, undoneBy, withheld } = generation;
  return (
    <li id={`generation-${id}`}>
      <div class="heading">
        <div class="meta">
          <h3>Generation {number}</h3>
          <Time at={createdAt} />
          {undoneBy && <span class="badge muted">Undone by {undoneBy}</span>}
        </div>
        {!undoneBy && mayUndo(visit, generation) && (
          <details class="confirm">
            <summary class="button">Undo</summary>
            <OwnForm
              session={visit.session}
              action={accountPath(visit.account, `learnt/${id}/undo`)}
              next={`${visit.url}#generation-${id}`}
              class="actions"
            >
              <small>The {counted(newVotes.length, "vote")} that brought it about will no longer teach.</small>
              <button class="primary">Undo generation {number}</button>
            </OwnForm>
          </details>
        )}
      </div>
      {changes.slice(0, most.changes).map((change) => (
        <ChangeEntry
          visit={visit}
          change={change}
          votes={shownVotes(change).flatMap((each) => votes.get(each) ?? [])}
        />
      ))}
      {changes.length > most.changes && (
        <p class="muted">And {counted(changes.length - most.changes, "more change")}.</p>
      )}
      {withheld > 0 && <p class="muted">Not shown: {describeWithheld(withheld)}</p>}
      <p class="meta">
        Replayed against {counted(replay.votes, "vote")}: disagreement went from {replay.before.toFixed(2)} to{" "}
        {replay.after.toFixed(2)}.
      </p>
    </li>
  );
}

function ChangeEntry({ visit, change, votes }: { visit: Visit; change: Change; votes: PlacedVote[] }): VNode {
  const { lesson, kind } = change;
  const place = visit.account.repositories.find(({ id }) => id === lesson.repository)?.name;
  const total = lesson.votes.length;
  return (
    <div class={`change ${kind}`}>
      <p>
        <Prose text={describeChange(change, code, place)} />
      </p>
      {votes.length > 0 && (
        <details>
          <summary>
            {votes.length < total ? `${votes.length} of its ${grouped(total)} votes` : counted(total, "vote")}
          </summary>
          <ul class="plain">
            {votes.map((vote) => (
              <li class="meta">
                <VoteWords vote={vote} />
                <a href={accountPath(visit.account, `findings/${vote.findingId}`)}>
                  {repositoryOf(visit, vote).name} {visible(vote.path)}:{vote.line}
                </a>
                <Time at={vote.createdAt} />
              </li>
            ))}
          </ul>
        </details>
      )}
    </div>
  );
}
