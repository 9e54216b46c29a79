/** What the tests of votes share, on top of what the tests of reviews do. */

import { pollVotesJob } from "../../src/jobs/feedback/poll.js";
import { listGenerations } from "../../src/store/generations.js";
import { source, useApp } from "./reviewing.js";

export const isFolded = (comment): boolean => comment.body.includes("Marked as not useful");

export function useVoting() {
  const install = useApp();
  return async (repositoryOptions = {}) => {
    const installed = await install({}, repositoryOptions);
    const { app, github, owner, repo, installation, settled } = installed;

    /** A pull request that adds the conditions, once it has been reviewed. */
    async function propose(conditions: string[], { path = "a.c", to = repo } = {}) {
      const pull = await to.openPullRequest({ files: { [path]: source(...conditions) } });
      await app.idle();
      return pull;
    }
    /** GitHub's clock stays, or its tokens would expire, which Octokit takes seconds to believe. */
    function wait(ms: number) {
      app.advanceClock(ms);
      github.advanceClock(-ms);
    }
    async function poll() {
      wait(60_000);
      await settled(app.context.queue.add(pollVotesJob, { installationId: installation.id }));
    }
    async function vote(pull, login: string | null, content: string) {
      for (const comment of pull.comments) pull.react(comment, login, content);
      await poll();
    }
    async function addRepository(name: string, options = {}) {
      const added = await github.createRepository(`${owner}/${name}`, { files: { "README.md": name }, ...options });
      await app.idle();
      return added;
    }
    const generations = () => listGenerations(app.database, installation.id);
    const votes = () =>
      app.database.query<{ source: string; useful: boolean }>(
        "SELECT source, login, useful, reason FROM standing_votes WHERE repository_id = $1 ORDER BY id",
        [repo.id],
      );
    return { ...installed, propose, wait, poll, vote, addRepository, generations, votes };
  };
}
