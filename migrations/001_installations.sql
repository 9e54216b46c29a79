-- Ids are GitHub's own, because names change.

CREATE TABLE installations (
  id bigint PRIMARY KEY,
  account text NOT NULL,
  suspended boolean NOT NULL DEFAULT false,
  -- Set from GitHub's rate limit; every worker holds this installation's jobs back until then.
  paused_until timestamptz,
  -- When its repositories were last listed; at first, when it was made.
  listed_at timestamptz NOT NULL DEFAULT now(),
  -- When its repositories were last searched for missed events, and whether they should be again at once.
  swept_at timestamptz,
  needs_sweep boolean NOT NULL DEFAULT false,
  -- A digest of its votes as the last refinement saw them.
  refined_votes text
);

CREATE TABLE repositories (
  id bigint PRIMARY KEY,
  installation_id bigint NOT NULL REFERENCES installations ON DELETE CASCADE,
  owner text NOT NULL,
  name text NOT NULL,
  is_private boolean NOT NULL,
  default_branch text NOT NULL,
  archived boolean NOT NULL DEFAULT false,
  pushed_at timestamptz,
  -- The earliest that iffy can have been given it. Pull requests untouched since then are left alone.
  added_at timestamptz NOT NULL DEFAULT now(),
  open_issues integer NOT NULL DEFAULT 0,
  -- When it was last searched for missed pull requests, and whether it has since had a push, or gained or lost one.
  swept_at timestamptz,
  stirred boolean NOT NULL DEFAULT false,
  -- Its purge has begun.
  leaving boolean NOT NULL DEFAULT false
);
CREATE INDEX ON repositories (installation_id, name);

-- When each periodic task was last started, so that many workers start it once, or up to when it has read.
CREATE TABLE schedules (
  name text PRIMARY KEY,
  started_at timestamptz NOT NULL
);
