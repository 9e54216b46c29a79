-- How far the review of each pull request has come. A run is one review of one state of a pull request.
CREATE TABLE pull_requests (
  repository_id bigint NOT NULL REFERENCES repositories ON DELETE CASCADE,
  number integer NOT NULL,
  head_sha text,
  -- How often someone has asked for a review, and the head that they last asked about.
  requests integer NOT NULL DEFAULT 0,
  requested_sha text,
  started_run text,
  finished_run text,
  -- How many reviews were sent, and since when one has been on its way. They keep two workers from both sending.
  sends integer NOT NULL DEFAULT 0,
  sending_since timestamptz,
  closed_at timestamptz,
  PRIMARY KEY (repository_id, number)
);

-- Every finding that was commented on, listed in a check run, or found on a default branch (no pull_number).
CREATE TABLE findings (
  id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  repository_id bigint NOT NULL REFERENCES repositories ON DELETE CASCADE,
  pull_number integer,
  fingerprint text COLLATE "C" NOT NULL,
  -- The engine's Finding, as last seen, at commit_sha.
  data jsonb NOT NULL,
  commit_sha text NOT NULL,
  -- The confidence that the settings asked for at the time.
  threshold double precision NOT NULL,
  rule text COLLATE "C" NOT NULL GENERATED ALWAYS AS (data ->> 'rule') STORED,
  path text NOT NULL GENERATED ALWAYS AS (data ->> 'path') STORED,
  confidence double precision NOT NULL GENERATED ALWAYS AS ((data ->> 'confidence')::double precision) STORED,
  -- fixed: the condition changed or went. silenced: by iffy-ignore. withdrawn: still there, but no longer found.
  state text NOT NULL DEFAULT 'open' CHECK (state IN ('open', 'fixed', 'silenced', 'withdrawn')),
  comment_id bigint UNIQUE,
  comment_node_id text,
  -- The comment as first posted, without its marker.
  comment_text text,
  created_at timestamptz NOT NULL,
  -- When its run finished. Rows are written before the review is sent, so that a crash cannot orphan a comment.
  reported_at timestamptz,
  commented_at timestamptz,
  -- When, and at which commit, it left the state 'open'.
  closed_at timestamptz,
  closed_sha text,
  -- Why a vote folded the comment, or NULL; and whether GitHub has yet to be told of a change to that.
  fold_note text,
  is_fold_pending boolean NOT NULL DEFAULT false,
  UNIQUE NULLS NOT DISTINCT (repository_id, pull_number, fingerprint)
);

CREATE INDEX findings_by_fingerprint ON findings (repository_id, fingerprint);
-- The dashboard counts, filters and sorts by these alone, and so never reads the wide rows.
CREATE INDEX findings_for_lists ON findings (repository_id, state, pull_number) INCLUDE (id, confidence, fingerprint, rule, path);
CREATE INDEX findings_by_age ON findings (repository_id, created_at) INCLUDE (rule, pull_number);
CREATE INDEX findings_fixed ON findings (repository_id, closed_at) INCLUDE (rule, pull_number) WHERE state = 'fixed';
CREATE INDEX findings_folded ON findings (repository_id) WHERE fold_note IS NOT NULL OR is_fold_pending;
