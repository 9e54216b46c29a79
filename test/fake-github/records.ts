/** What the fake remembers of people, reviews and check runs. Tests read these directly. */
import type { PullRequest } from "./pull-request.js";
import type { Repository } from "./repository.js";

export interface User {
  id: number;
  login: string;
  type: "User" | "Bot" | "Organization";
}

export type Role = "admin" | "maintain" | "write" | "triage" | "read" | "none";
export type Permissions = Record<string, string>;

export interface Review {
  id: number;
  user: User;
  body: string;
  commitId: string;
  state: "COMMENTED" | "PENDING" | "APPROVED" | "CHANGES_REQUESTED";
  submittedAt: string;
}

export interface Anchor {
  path: string;
  line: number;
  startLine?: number | null;
  side?: "LEFT" | "RIGHT";
}

export interface ReviewComment {
  id: number;
  nodeId: string;
  pull: PullRequest;
  review: Review;
  originalBody: string;
  user: User;
  body: string;
  path: string;
  side: "LEFT" | "RIGHT";
  /** Null once a push has changed the lines. */
  line: number | null;
  startLine: number | null;
  originalLine: number;
  commitId: string;
  originalCommitId: string;
  inReplyTo?: number;
  resolved: boolean;
  reactions: Reaction[];
  createdAt: string;
  updatedAt: string;
}

export interface Reaction {
  id: number;
  /** Null for a deleted account. */
  user: User | null;
  content: string;
  createdAt: string;
}

export interface CheckRun {
  id: number;
  repository: Repository;
  name: string;
  headSha: string;
  externalId: string;
  status: string;
  conclusion: string | null;
  output: { title: string | null; summary: string | null; text: string | null };
  annotations: Annotation[];
  startedAt: string;
  completedAt: string | null;
}

export interface Annotation {
  path: string;
  start_line: number;
  end_line: number;
  start_column?: number;
  end_column?: number;
  annotation_level: string;
  message: string;
  title?: string;
}
