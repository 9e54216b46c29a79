CREATE SEQUENCE passes;

-- How far each repository is learnt.
CREATE TABLE trainings (
  repository_id bigint PRIMARY KEY REFERENCES repositories ON DELETE CASCADE,
  state text NOT NULL CHECK (state IN ('training', 'ready', 'empty', 'failed')),
  -- Renewed as each pass begins, so that only the latest can write.
  pass bigint NOT NULL DEFAULT nextval('passes'),
  -- Which of the repository's files count as public: all, none, or some while its visibility changes.
  visibility text NOT NULL DEFAULT 'private' CHECK (visibility IN ('public', 'private', 'mixed')),
  -- Totals, in which identical files count once.
  files integer NOT NULL DEFAULT 0,
  lines bigint NOT NULL DEFAULT 0,
  conditions bigint NOT NULL DEFAULT 0,
  pending_files integer NOT NULL DEFAULT 0,
  error text,
  -- The last finished pass, and what it went by.
  finished_at timestamptz,
  commit_sha text,
  basis json,
  -- The repository's last push and its circumstances when it was last found to be up to date.
  checked_push timestamptz,
  checked_stamp text
);

-- What one version of a file teaches, kept so that it can be subtracted again. Copies share one row.
CREATE TABLE contents (
  installation_id bigint NOT NULL REFERENCES installations ON DELETE CASCADE,
  -- Git's blob id, the dialect and the version of the facts.
  id text COLLATE "C" NOT NULL,
  generated boolean NOT NULL,
  lines integer NOT NULL,
  conditions integer NOT NULL,
  fact_count integer NOT NULL,
  facts bytea NOT NULL,
  PRIMARY KEY (installation_id, id)
);
-- They arrive compressed.
ALTER TABLE contents ALTER facts SET STORAGE EXTERNAL;

-- The files that teach.
CREATE TABLE files (
  repository_id bigint NOT NULL REFERENCES repositories ON DELETE CASCADE,
  path text COLLATE "C" NOT NULL,
  installation_id bigint NOT NULL,
  content_id text COLLATE "C" NOT NULL,
  is_public boolean NOT NULL,
  -- Finds the next example of a fact when the file with the present one loses it.
  fact_hashes integer[] NOT NULL,
  PRIMARY KEY (repository_id, path)
);
ALTER TABLE files ALTER fact_hashes SET STORAGE EXTERNAL;
CREATE INDEX ON files (installation_id, content_id);
-- A short pending list keeps both searches and the pauses to merge it short.
CREATE INDEX ON files USING gin (fact_hashes) WITH (gin_pending_list_limit = 512);

-- The pattern table: sums over distinct contents. Checking a foreign key would cost as much as writing the row, so
-- these two have none, and a purge empties them itself. The free space lets counts change within their page.
CREATE TABLE repository_tallies (
  repository_id bigint NOT NULL,
  count bigint NOT NULL,
  files integer NOT NULL,
  example_line integer NOT NULL,
  key text COLLATE "C" NOT NULL,
  value text COLLATE "C" NOT NULL,
  example_path text COLLATE "C",
  PRIMARY KEY (repository_id, key, value)
) WITH (fillfactor = 90);

CREATE TABLE organisation_tallies (
  installation_id bigint NOT NULL,
  count bigint NOT NULL,
  public_count bigint NOT NULL,
  files integer NOT NULL,
  public_files integer NOT NULL,
  key text COLLATE "C" NOT NULL,
  value text COLLATE "C" NOT NULL,
  PRIMARY KEY (installation_id, key, value)
) WITH (fillfactor = 90);
