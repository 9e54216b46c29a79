/** Adds contents' facts to the tallies, or takes them away, as repositories gain and lose those contents. */

import type { Queryable } from "../database.js";
import type { Content, StoredFact } from "./contents.js";
import { replaceExamples, type LostExample } from "./examples.js";
import type { Pass } from "./trainings.js";

/** Who holds a content. */
export interface Holding {
  /** Its least path in this repository; null if only others hold it. */
  path: string | null;
  isPublic: boolean;
}

/** A side is absent if the installation does not hold the content then. */
export interface Shift {
  content: Content;
  facts: StoredFact[];
  before?: Holding;
  after?: Holding;
}

/** 1 if the content has come to be held in that way, -1 if it has ceased to be, and otherwise 0. */
export function gain({ before, after }: Shift, isHeld: (holding?: Holding) => unknown): number {
  return Number(Boolean(isHeld(after))) - Number(Boolean(isHeld(before)));
}

export async function applyShifts(transaction: Queryable, pass: Pass, shifts: Shift[]): Promise<void> {
  await shiftRepository(transaction, pass, shifts);
  await shiftOrganisation(transaction, pass, shifts);
}

async function shiftRepository(transaction: Queryable, pass: Pass, shifts: Shift[]): Promise<void> {
  const pathOf = (holding?: Holding): string => holding?.path ?? "";
  const moved = shifts.filter(({ before, after }) => pathOf(before) !== pathOf(after));
  // In the database's order, so that the first file to offer an example is the one with the least path.
  moved.sort((a, b) => Buffer.compare(Buffer.from(pathOf(a.after)), Buffer.from(pathOf(b.after))));
  const deltas = new Deltas(["count", "files", "path", "line"]);
  for (const [index, shift] of moved.entries()) {
    const sign = gain(shift, pathOf);
    for (const { name, count, line } of shift.facts) {
      const delta = deltas.of(name);
      delta.count += sign * count;
      delta.files += sign;
      if (delta.path === 0 && pathOf(shift.after)) [delta.path, delta.line] = [index + 1, line];
    }
  }
  if (deltas.isEmpty) return;
  const offered = moved.map(({ after }) => pathOf(after));
  const withdrawn = moved.map(({ before }) => pathOf(before)).filter(Boolean);
  // An example that is withdrawn, with no lesser one on offer, gets line 0 until the next is found.
  const unsettled = await transaction.query<LostExample & { files: number }>(
    `WITH written AS (
       INSERT INTO repository_tallies AS old (repository_id, key, value, count, files, example_path, example_line)
       SELECT $1, key, value, count, files, ($2::text[])[path], line FROM ${deltas.table(4)}
       ON CONFLICT (repository_id, key, value) DO UPDATE SET
         count = old.count + excluded.count,
         files = old.files + excluded.files,
         example_path = least(old.example_path, excluded.example_path),
         example_line = CASE WHEN excluded.example_path <= old.example_path THEN excluded.example_line
                             WHEN old.example_path = ANY($3) THEN 0 ELSE old.example_line END
       RETURNING key, value, files, example_path, example_line
     )
     SELECT key, value, files, example_path AS path FROM written WHERE example_line = 0`,
    [pass.repositoryId, offered, withdrawn, ...deltas.values()],
  );
  const gone = unsettled.filter(({ files }) => files === 0);
  await deleteTallies(transaction, "repository_tallies", "repository_id", pass.repositoryId, gone);
  const remaining = unsettled.filter(({ files }) => files > 0);
  await replaceExamples(transaction, pass, remaining);
}

async function shiftOrganisation(transaction: Queryable, { installationId }: Pass, shifts: Shift[]): Promise<void> {
  const deltas = new Deltas(["count", "files", "public_count", "public_files"]);
  for (const shift of shifts) {
    const sign = gain(shift, Boolean);
    const publicSign = gain(shift, (holding) => holding?.isPublic);
    if (sign === 0 && publicSign === 0) continue;
    for (const { name, count } of shift.facts) {
      const delta = deltas.of(name);
      delta.count += sign * count;
      delta.files += sign;
      delta.public_count += publicSign * count;
      delta.public_files += publicSign;
    }
  }
  if (deltas.isEmpty) return;
  const gone = await transaction.query<{ key: string; value: string }>(
    `WITH written AS (
       INSERT INTO organisation_tallies AS old (installation_id, key, value, count, files, public_count, public_files)
       SELECT $1, * FROM ${deltas.table(2)} WHERE (count, files, public_count, public_files) <> (0, 0, 0, 0)
       ON CONFLICT (installation_id, key, value) DO UPDATE SET
         count = old.count + excluded.count,
         files = old.files + excluded.files,
         public_count = old.public_count + excluded.public_count,
         public_files = old.public_files + excluded.public_files
       RETURNING key, value, files
     )
     SELECT key, value FROM written WHERE files = 0`,
    [installationId, ...deltas.values()],
  );
  await deleteTallies(transaction, "organisation_tallies", "installation_id", installationId, gone);
}

async function deleteTallies(
  transaction: Queryable,
  table: string,
  ownerColumn: string,
  ownerId: number,
  tallies: { key: string; value: string }[],
): Promise<void> {
  if (tallies.length === 0) return;
  await transaction.query(
    `DELETE FROM ${table} WHERE ctid = ANY(ARRAY(
       SELECT (SELECT ctid FROM ${table} WHERE ${ownerColumn} = $1 AND key = gone.key AND value = gone.value)
       FROM json_to_recordset($2) AS gone (key text, value text)
     ))`,
    [ownerId, JSON.stringify(tallies)],
  );
}

/** Numbers by fact, sent as one string for each column: much the cheapest form for Postgres to take apart. */
class Deltas<Column extends string> {
  private readonly rows = new Map<string, Record<Column, number>>();
  private readonly zeros: Record<Column, number>;

  constructor(private readonly columns: Column[]) {
    this.zeros = Object.fromEntries(columns.map((column) => [column, 0])) as Record<Column, number>;
  }

  get isEmpty(): boolean {
    return this.rows.size === 0;
  }

  of(name: string): Record<Column, number> {
    let row = this.rows.get(name);
    if (!row) this.rows.set(name, (row = { ...this.zeros }));
    return row;
  }

  /** SQL for the rows, given that `values()` are passed from parameter `first` on. */
  table(first: number): string {
    const arrays = this.columns.map((_, index) => `$${first + 1 + index}::text::integer[]`);
    return `(SELECT split_part(name, E'\\t', 1) AS key, split_part(name, E'\\t', 2) AS value, ${this.columns.join()}
      FROM unnest(string_to_array($${first} COLLATE "C", E'\\n'), ${arrays.join()}) AS _ (name, ${this.columns.join()})
    ) AS deltas`;
  }

  values(): string[] {
    const rows = [...this.rows.values()];
    return [
      [...this.rows.keys()].join("\n"),
      ...this.columns.map((name) => `{${rows.map((row) => row[name]).join()}}`),
    ];
  }
}
