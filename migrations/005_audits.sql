-- How far the audit of each default branch has come. Its findings are those with no pull_number.
CREATE TABLE audits (
  repository_id bigint PRIMARY KEY REFERENCES repositories ON DELETE CASCADE,
  -- Each file is judged once in a round, and again when it changes.
  round integer NOT NULL,
  round_started_at timestamptz NOT NULL,
  -- All that the round goes by, beside the files and the knowledge; and how many conditions the installation had.
  basis text NOT NULL,
  known_conditions bigint NOT NULL,
  pending_files integer NOT NULL DEFAULT 0,
  -- The files and conditions that could not be checked.
  skipped integer NOT NULL DEFAULT 0,
  -- What the last finished run saw: the training, its settings, and the latest generation of heuristics.
  training_stamp text,
  settings json,
  generation_id bigint,
  finished_at timestamptz,
  failed_at timestamptz
);

-- What the rules found in each file, before learnt heuristics, which can then change without a download.
CREATE TABLE audited_files (
  repository_id bigint NOT NULL REFERENCES audits ON DELETE CASCADE,
  path text COLLATE "C" NOT NULL,
  content_id text COLLATE "C" NOT NULL,
  round integer NOT NULL,
  skipped integer NOT NULL,
  -- NULL if there was nothing.
  found jsonb,
  PRIMARY KEY (repository_id, path)
);
