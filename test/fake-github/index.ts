export { FakeGitHub } from "./github.js";
export type { Files } from "./git.js";
export type { Installation } from "./installation.js";
export type { PullRequest } from "./pull-request.js";
export type { Repository } from "./repository.js";
