/** Carries out a plan as one stream: download, learn on threads, store. Memory does not grow with the repository. */

import { Readable } from "node:stream";
import { contentIdOf, packContent, readContents, type Content } from "../../store/knowledge/contents.js";
import { saveFiles, type FileChange } from "../../store/knowledge/files.js";
import { expectFiles, type Pass } from "../../store/knowledge/trainings.js";
import type { Context } from "../job.js";
import { batches, download } from "../download.js";
import type { Plan } from "./plan.js";
import type { Target } from "./target.js";

/** A blob as one dialect reads it, and the paths that have it. */
interface Wanted {
  id: string;
  sha: string;
  paths: [string, ...string[]];
}

/** No bytes: it is a submodule. */
type Downloaded = Wanted & { bytes?: Uint8Array };

/** A transaction of this many facts holds the embedded database for about a fifth of a second. */
const factsAtOnce = 4000;
/** What a file weighs beside its own facts: its row, and the facts of the file that it replaces. */
const factsPerFile = 80;
const bytesAtOnce = 512 * 1024;

export async function teach(context: Context, target: Target, pass: Pass, plan: Plan): Promise<void> {
  await expectFiles(context.database, pass, plan.changes.size);
  const weigh = ({ content }: FileChange): number => factsPerFile + (content?.factCount ?? 0);
  for await (const batch of batches(resolve(context, target, pass, plan), weigh, factsAtOnce)) {
    context.stopping.throwIfAborted();
    await saveFiles(context.database, pass, batch);
  }
}

async function* resolve(context: Context, target: Target, pass: Pass, plan: Plan): AsyncGenerator<FileChange> {
  const changesOf = ({ paths }: Wanted, content?: Content): FileChange[] =>
    paths.map((path) => (content && !plan.exclusions(path, content.generated) ? { path, content } : { path }));

  // A fork, a rename or a change of visibility needs little or nothing that the installation has not learnt.
  const missing: Wanted[] = [];
  for await (const group of batches(wantedBy(plan), () => 1, 200)) {
    const ids = group.map(({ id }) => id);
    const known = await readContents(context.database, pass.installationId, ids);
    for (const wanted of group) {
      if (known.has(wanted.id)) yield* changesOf(wanted, known.get(wanted.id));
      else missing.push(wanted);
    }
  }

  const downloads = batches(
    download(target, missing, plan.fileCount, context.stopping),
    ({ bytes }) => bytes?.length ?? 0,
    bytesAtOnce,
  );
  const learnt = Readable.from(downloads, { highWaterMark: 1 }).map(
    async (files: Downloaded[]) =>
      (await learn(context, files)).flatMap((content, at) => changesOf(files[at]!, content)),
    { concurrency: context.learner.threads.count },
  );
  for await (const changes of learnt) yield* changes as FileChange[];

  // Last paths first, so that no example is replaced by one that goes next.
  for (const [path, sha] of [...plan.changes].reverse()) if (!sha) yield { path };
}

function wantedBy({ changes }: Plan): Iterable<Wanted> {
  const byId = new Map<string, Wanted>();
  for (const [path, sha] of changes) {
    if (!sha) continue;
    const id = contentIdOf(path, sha);
    if (!byId.get(id)?.paths.push(path)) byId.set(id, { id, sha, paths: [path] });
  }
  return byId.values();
}

/** Undefined for a file that teaches nothing, such as a binary one. */
async function learn({ learner }: Context, files: Downloaded[]): Promise<(Content | undefined)[]> {
  const sources = files.flatMap(({ paths, bytes }) => (bytes ? [{ path: paths[0], bytes }] : []));
  const results = new Map((await learner.learn(sources)).map((result) => [result?.path, result]));
  return files.map(({ id, paths }) => {
    const result = results.get(paths[0]);
    return result && packContent(id, result);
  });
}
