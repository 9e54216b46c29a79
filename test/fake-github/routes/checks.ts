/** Check runs. */
import { found, paged, Refusal, type Request, type Routes } from "../http.js";
import type { Annotation, CheckRun } from "../records.js";
import { checkRunView } from "../views.js";

export const checkRoutes: Routes = {
  "checks/create": {
    access: "checks=write",
    async handle(request) {
      const { github, repository, body } = request;
      if (!(await repository.git.findCommit(body.head_sha)))
        throw new Refusal(422, `No commit found for SHA: ${body.head_sha}`);
      const run: CheckRun = {
        id: github.nextId(),
        repository,
        name: body.name,
        headSha: body.head_sha,
        externalId: "",
        status: "queued",
        conclusion: null,
        output: { title: null, summary: null, text: null },
        annotations: [],
        startedAt: github.timestamp(),
        completedAt: null,
      };
      // Keeps the whole fake out of a failed assertion's output.
      Object.defineProperty(run, "repository", { enumerable: false });
      update(run, request);
      repository.checkRuns.push(run);
      github.checkRuns.set(run.id, run);
      return { status: 201, json: checkRunView(run) };
    },
  },
  "checks/update": {
    access: "checks=write",
    handle: (request) => ({ json: checkRunView(update(runOf(request), request)) }),
  },
  "checks/get": { access: "checks=read", handle: (request) => ({ json: checkRunView(runOf(request)) }) },
  "checks/list-annotations": {
    access: "checks=read",
    handle: (request) => paged(request, runOf(request).annotations, (annotation) => annotation),
  },
  "checks/list-for-ref": {
    access: "checks=read",
    async handle(request) {
      const { github, repository, params, url } = request;
      const sha = await repository.resolve(params.ref!);
      if (!sha) throw new Refusal(422, `No commit found for SHA: ${params.ref}`);
      const { check_name: name, status, filter, app_id: appId = github.app.id } = Object.fromEntries(url.searchParams);
      const runs = repository.checkRuns
        .filter((run) => run.headSha === sha && (name ?? run.name) === run.name && Number(appId) === github.app.id)
        .reverse()
        .filter((run, index, all) => filter === "all" || all.findIndex((other) => other.name === run.name) === index)
        .filter((run) => (status ?? run.status) === run.status);
      return paged(request, runs, checkRunView, "check_runs");
    },
  },
};

function update(run: CheckRun, { github, body }: Request): CheckRun {
  const { title = null, summary, text = null, annotations = [] } = body.output ?? {};
  const problem = [
    body.status === "completed" && !body.conclusion && "A completed check run needs a conclusion",
    [summary, text].some((part) => Buffer.byteLength(part ?? "") > 65_535) &&
      "The output exceeds a maximum bytesize of 65535",
    ...annotations.map(annotationProblem),
  ].find(Boolean);
  if (problem)
    throw new Refusal(422, "Validation Failed", {
      errors: [{ resource: "CheckRun", code: "invalid", message: problem }],
    });
  run.name = body.name ?? run.name;
  run.externalId = body.external_id ?? run.externalId;
  if (body.output) run.output = { title, summary, text };
  run.annotations.push(...annotations);
  if (body.conclusion)
    Object.assign(run, { status: "completed", conclusion: body.conclusion, completedAt: github.timestamp() });
  else if (body.status) Object.assign(run, { status: body.status, conclusion: null, completedAt: null });
  return run;
}

function annotationProblem(annotation: Annotation): string | undefined {
  const { start_line: start, end_line: end, title = "", message } = annotation;
  if (start < 1 || end < start) return "The annotation's lines are invalid";
  if (start !== end && (annotation.start_column ?? annotation.end_column)) return "Columns need a single line";
  if (title.length > 255 || Buffer.byteLength(message) > 65_536) return "The annotation is too long";
  return undefined;
}

function runOf({ github, repository, params }: Request): CheckRun {
  const run = github.checkRuns.get(Number(params.check_run_id));
  return found(run?.repository === repository && run);
}
