export { FakeGitHub } from "./github.js";
export type { Fault } from "./faults.js";
export type { Files } from "./git.js";
export type { Installation } from "./installation.js";
export type { PullRequest } from "./pull-request.js";
export type { CheckRun, Review, ReviewComment, User } from "./records.js";
export type { Repository } from "./repository.js";
export type { Delivery } from "./webhooks.js";
