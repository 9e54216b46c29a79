/** Branches, commits, trees, files and tarballs. */
import { posix } from "node:path";
import { modes, type Git, type TreeEntry } from "../git.js";
import { found, Refusal, type Answer, type Request, type Routes } from "../http.js";

const access = "contents=read";
const largestInlineFile = 2 ** 20;

export const gitRoutes: Routes = {
  "repos/get-branch": {
    access,
    async handle({ repository, params }) {
      const sha = repository.branches.get(params.branch!);
      if (!sha) throw new Refusal(404, "Branch not found");
      return { json: { name: params.branch, commit: await commitView(repository.git, sha) } };
    },
  },
  "git/get-ref": {
    access,
    async handle(request) {
      gitOf(request);
      const { ref = "" } = request.params;
      const sha = found(/^(heads|pull)\//.test(ref) && (await request.repository.resolve(ref)));
      return { json: { ref: `refs/${ref}`, object: { type: "commit", sha } } };
    },
  },
  "git/get-commit": {
    access,
    async handle(request) {
      const { sha, tree, message, parents } = found(await gitOf(request).findCommit(request.params.commit_sha!));
      return { json: { sha, message, tree: { sha: tree }, parents: parents.map((parent) => ({ sha: parent })) } };
    },
  },
  "git/get-blob": {
    access,
    async handle(request) {
      const sha = request.params.file_sha!;
      const bytes = found(await gitOf(request).read(sha, "blob"));
      return (
        rawFile(request, bytes) ?? { json: { sha, size: bytes.length, encoding: "base64", content: base64(bytes) } }
      );
    },
  },
  "git/get-tree": {
    access,
    async handle(request) {
      const { github, repository, params, url } = request;
      const git = gitOf(request);
      const commit = await repository.resolve(params.tree_sha!);
      const sha = commit ? (await git.commit(commit)).tree : params.tree_sha!;
      found(await git.read(sha, "tree"));
      const isRecursive = url.searchParams.has("recursive");
      const entries = await git.list(sha, isRecursive);
      const tree = isRecursive ? entries.slice(0, github.largestTree) : entries;
      return { json: { sha, tree, truncated: tree.length < entries.length } };
    },
  },
  "repos/get-content": {
    access,
    async handle(request) {
      const { repository, params, url } = request;
      if (repository.branches.size === 0) throw new Refusal(404, "This repository is empty.");
      const ref = url.searchParams.get("ref") ?? "HEAD";
      const commit = await repository.resolve(ref);
      if (!commit) throw new Refusal(404, `No commit found for the ref ${ref}`);
      return content(request, commit, params.path!, found(await repository.git.entry(commit, params.path!)));
    },
  },
  "repos/compare-commits": {
    access,
    async handle({ repository, params }) {
      const { git } = repository;
      const [base, head] = [
        found(await repository.resolve(params.base!)),
        found(await repository.resolve(params.head!)),
      ];
      const ancestor = await git.mergeBase(base, head);
      if (!ancestor) throw new Refusal(404, `No common ancestor between ${params.base} and ${params.head}.`);
      const [ahead, behind] = [await git.commitsBetween(ancestor, head), await git.commitsBetween(ancestor, base)];
      const status =
        base === head ? "identical" : ancestor === base ? "ahead" : ancestor === head ? "behind" : "diverged";
      const json = {
        status,
        ahead_by: ahead.length,
        behind_by: behind.length,
        total_commits: ahead.length,
        base_commit: await commitView(git, base),
        merge_base_commit: await commitView(git, ancestor),
        commits: await Promise.all(ahead.slice(-250).map((sha) => commitView(git, sha))),
        files: (await git.diff(ancestor, head)).slice(0, 300),
      };
      return { json };
    },
  },
  "repos/download-tarball-archive": {
    access,
    async handle({ github, repository, params }) {
      const commit = found(await repository.resolve(params.ref!));
      const folder = `${repository.fullName.replace("/", "-")}-${commit.slice(0, 7)}`;
      const code = github.issueCode(() => repository.git.archive(commit, folder), 300_000);
      return { status: 302, headers: { location: `${github.downloadUrl}/codeload?token=${code}` } };
    },
  },
};

function gitOf({ repository }: Request): Git {
  if (repository.branches.size === 0) throw new Refusal(409, "Git Repository is empty.");
  return repository.git;
}

async function commitView(git: Git, sha: string) {
  const { tree, message, parents } = await git.commit(sha);
  return { sha, commit: { message, tree: { sha: tree } }, parents: parents.map((parent) => ({ sha: parent })) };
}

async function content(
  request: Request,
  commit: string,
  path: string,
  { name, mode, sha }: TreeEntry,
): Promise<Answer> {
  const { git } = request.repository;
  if (mode === modes.submodule) return { json: { type: "submodule", name, path, sha } };
  if (mode === modes.tree) {
    const json = (await git.tree(sha)).slice(0, 1000).map((child) => ({
      type: { [modes.tree]: "dir", [modes.symlink]: "symlink" }[child.mode] ?? "file",
      name: child.name,
      path: posix.join(path, child.name),
      sha: child.sha,
    }));
    return { json };
  }
  const bytes = found(await git.read(sha, "blob"));
  if (mode === modes.symlink) {
    const target = await git.entry(commit, posix.join(posix.dirname(path), String(bytes)));
    if (target?.mode.startsWith("100")) return content(request, commit, path, target);
    return { json: { type: "symlink", name, path, sha, target: String(bytes) } };
  }
  const inline =
    bytes.length > largestInlineFile
      ? { encoding: "none", content: "" }
      : { encoding: "base64", content: base64(bytes) };
  return rawFile(request, bytes) ?? { json: { type: "file", name, path, sha, size: bytes.length, ...inline } };
}

/** The charset makes Octokit decode the bytes as UTF-8, which damages any other encoding. */
function rawFile({ headers }: Request, raw: Buffer): Answer | undefined {
  return headers.accept?.includes(".raw")
    ? { raw, headers: { "content-type": "text/plain; charset=utf-8" } }
    : undefined;
}

function base64(bytes: Buffer): string {
  return bytes.toString("base64").replace(/.{1,60}/g, "$&\n");
}
