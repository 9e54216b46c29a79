CREATE TABLE votes (
  id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  finding_id bigint NOT NULL REFERENCES findings ON DELETE CASCADE,
  -- merge: not a person's vote, but whether the condition was changed before the merge. It has no account.
  source text NOT NULL CHECK (source IN ('reaction', 'reply', 'dashboard', 'merge')),
  account_id bigint CHECK ((account_id IS NULL) = (source = 'merge')),
  login text,
  useful boolean NOT NULL,
  -- For `/iffy ignore [reason]`.
  reply_id bigint,
  reason text,
  -- Its generation was undone, so it speaks for its own finding only.
  set_aside boolean NOT NULL DEFAULT false,
  created_at timestamptz NOT NULL,
  -- Copied from the finding, where they never change. Its row is too wide to be read for every vote that is counted.
  repository_id bigint NOT NULL,
  fingerprint text COLLATE "C" NOT NULL,
  rule text COLLATE "C" NOT NULL,
  pull_number integer,
  UNIQUE NULLS NOT DISTINCT (finding_id, account_id, source, reply_id)
);
CREATE INDEX votes_by_fingerprint ON votes (repository_id, fingerprint);
CREATE INDEX votes_of_people ON votes (repository_id, fingerprint, account_id, id) WHERE account_id IS NOT NULL;

CREATE FUNCTION place_vote() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  SELECT repository_id, fingerprint, rule, pull_number INTO NEW.repository_id, NEW.fingerprint, NEW.rule, NEW.pull_number
  FROM findings WHERE id = NEW.finding_id;
  RETURN NEW;
END $$;

CREATE TRIGGER place_vote BEFORE INSERT ON votes FOR EACH ROW EXECUTE FUNCTION place_vote();

-- The votes that count: each account's latest on a finding, however often it was reported; a merge only if nobody voted.
CREATE VIEW standing_votes AS
SELECT * FROM votes vote WHERE account_id IS NOT NULL AND NOT EXISTS (
  SELECT FROM votes WHERE (repository_id, fingerprint, account_id) = (vote.repository_id, vote.fingerprint, vote.account_id)
    AND account_id IS NOT NULL AND id > vote.id)
UNION ALL
SELECT * FROM votes vote WHERE account_id IS NULL AND NOT EXISTS (
  SELECT FROM votes WHERE (repository_id, fingerprint) = (vote.repository_id, vote.fingerprint)
    AND (account_id IS NOT NULL OR id > vote.id));

CREATE TABLE comment_polls (
  finding_id bigint PRIMARY KEY REFERENCES findings ON DELETE CASCADE,
  -- NULL: at the next opportunity.
  polled_at timestamptz,
  is_deleted boolean NOT NULL DEFAULT false,
  -- Accounts that reacted without write access, kept so that GitHub is asked about each only once.
  outsiders bigint[] NOT NULL DEFAULT '{}'
);

-- Public repositories have their own line of generations, which votes in private ones never touch.
CREATE TABLE generations (
  id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  installation_id bigint NOT NULL REFERENCES installations ON DELETE CASCADE,
  audience text NOT NULL CHECK (audience IN ('public', 'private')),
  number integer NOT NULL,
  -- Only ever read whole, which is several times faster from json than from jsonb.
  lessons json NOT NULL,
  changes json NOT NULL,
  -- How many votes it was replayed against, and how far it and its predecessor disagreed with them.
  replay jsonb NOT NULL,
  -- The votes that brought it about, which an undo sets aside, and the latest vote that it saw.
  new_votes bigint[] NOT NULL,
  last_vote bigint NOT NULL,
  -- Where the votes behind its lessons and changes were cast.
  repository_ids bigint[] NOT NULL,
  created_at timestamptz NOT NULL,
  undone_by text,
  UNIQUE (installation_id, audience, number)
);

-- Lessons quote names and paths, so they go with the repository that taught them.
CREATE FUNCTION forget_generations() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  DELETE FROM generations WHERE installation_id = OLD.installation_id AND OLD.id = ANY (repository_ids);
  RETURN OLD;
END $$;

CREATE TRIGGER forget_generations AFTER DELETE ON repositories FOR EACH ROW EXECUTE FUNCTION forget_generations();
