/** What one version of a file teaches, in the form in which it is stored. */

import { deflateRawSync, inflateRawSync } from "node:zlib";
import { FACTS_VERSION } from "../../core/knowledge/keys.js";
import type { FileFacts } from "../../core/knowledge/knowledge.js";
import { dialectOf } from "../../core/source/dialect.js";
import type { Queryable } from "../database.js";

export interface Content {
  id: string;
  /** It has a "generated" banner. */
  generated: boolean;
  lines: number;
  conditions: number;
  factCount: number;
  facts: Uint8Array;
}

export interface StoredFact {
  /** The stored key, a tab and the value. */
  name: string;
  count: number;
  line: number;
}

/** Files with one id teach the same. */
export function contentIdOf(path: string, blobSha: string): string {
  return `${blobSha}.${dialectOf(path)}.${FACTS_VERSION}`;
}

export function blobShaOf(contentId: string): string {
  return contentId.slice(0, contentId.indexOf("."));
}

/** Facts of another version stay out of sight while they are learnt again. */
export function storedKey(key: string): string {
  return `${FACTS_VERSION} ${key}`;
}

export function packContent(
  id: string,
  { generated, lines, conditions, facts }: FileFacts & { generated: boolean },
): Content {
  const text = facts.map(({ key, value, count, line }) => `${count}\n${line}\n${storedKey(key)}\t${value}`).join("\n");
  return { id, generated, lines, conditions, factCount: facts.length, facts: deflateRawSync(text, { level: 1 }) };
}

export function unpackFacts({ facts, factCount }: Content): StoredFact[] {
  const fields = inflateRawSync(facts).toString().split("\n");
  return Array.from({ length: factCount }, (_, index) => ({
    count: Number(fields[3 * index]),
    line: Number(fields[3 * index + 1]),
    name: fields[3 * index + 2] ?? "",
  }));
}

export async function readContents(
  database: Queryable,
  installationId: number,
  ids: Iterable<string>,
): Promise<Map<string, Content>> {
  const contents = await database.query<Content>(
    `SELECT id, generated, lines, conditions, fact_count AS "factCount", facts
     FROM contents WHERE installation_id = $1 AND id = ANY($2)`,
    [installationId, [...ids]],
  );
  return new Map(contents.map((content) => [content.id, content]));
}

export async function insertContents(database: Queryable, installationId: number, contents: Content[]): Promise<void> {
  if (contents.length === 0) return;
  const rows = contents.map((content) => ({ ...content, facts: Buffer.from(content.facts).toString("base64") }));
  await database.query(
    `INSERT INTO contents (installation_id, id, generated, lines, conditions, fact_count, facts)
     SELECT $1, id, generated, lines, conditions, "factCount", decode(facts, 'base64') FROM json_to_recordset($2)
       AS (id text, generated boolean, lines integer, conditions integer, "factCount" integer, facts text)`,
    [installationId, JSON.stringify(rows)],
  );
}

export async function deleteContents(database: Queryable, installationId: number, ids: string[]): Promise<void> {
  if (ids.length === 0) return;
  await database.query("DELETE FROM contents WHERE installation_id = $1 AND id = ANY($2)", [installationId, ids]);
}
