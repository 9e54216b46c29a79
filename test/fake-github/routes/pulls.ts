/** Pull requests and their files. */
import { found, paged, Refusal, type Request, type Routes } from "../http.js";
import type { PullRequest } from "../pull-request.js";
import { fullPullView, pullView } from "../views.js";

const access = "pull_requests=read";

export const pullRoutes: Routes = {
  "pulls/list": {
    access,
    handle(request) {
      const { state = "open", base, sort = "created", ...query } = Object.fromEntries(request.url.searchParams);
      const pulls = request.repository.pulls.filter(
        (pull) => [pull.state, "all"].includes(state) && (base ?? pull.base) === pull.base,
      );
      if (sort === "updated") pulls.sort((a, b) => Date.parse(a.updatedAt) - Date.parse(b.updatedAt));
      const direction = query.direction ?? (sort === "created" ? "desc" : "asc");
      return paged(request, direction === "desc" ? pulls.reverse() : pulls, pullView);
    },
  },
  "pulls/get": {
    access,
    async handle(request) {
      const pull = pullOf(request);
      const json = await fullPullView(pull);
      if (!request.headers.accept?.includes(".diff")) return { json };
      if (json.changed_files > 300 || json.additions + json.deletions > 20_000)
        throw new Refusal(406, "Sorry, the diff exceeded the maximum size.", {
          errors: [{ field: "diff", code: "too_large" }],
        });
      const raw = await pull.repository.git.run("diff", await pull.mergeBase(), pull.head);
      return { raw, headers: { "content-type": "text/plain; charset=utf-8" } };
    },
  },
  "pulls/list-files": {
    access,
    handle: async (request) => paged(request, (await pullOf(request).files()).slice(0, 3000), (file) => file),
  },
};

export function pullOf({ repository, params }: Request): PullRequest {
  return found(repository.pulls[Number(params.pull_number) - 1]);
}
