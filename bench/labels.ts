/** The labelled data in `data/`, and which projects are kept aside while rules are tuned. */

import { readFileSync } from "node:fs";
import { z } from "zod";

/** `second-round` projects were kept aside at first, and then tuned on. `fresh` ones were first run after that. */
export type Part = "tuning" | "held-out" | "second-round" | "fresh";

const heldOut = new Set(["OpenSC", "RIOT", "libgit2", "OpenRCT2", "rocksdb", "assimp"]);
const secondRound = new Set(["php", "bcc", "ventoy", "ffmpeg", "samba", "godot"]);

export function partOf(project: string): Part {
  return heldOut.has(project) ? "held-out" : secondRound.has(project) ? "second-round" : "tuning";
}

export function readData(name: string): string {
  return readFileSync(new URL(`data/${name}`, import.meta.url), "utf8");
}

/** The rows of a JSON Lines file in `data/`. */
export function readRows<Row>(name: string, schema: z.ZodType<Row>): Row[] {
  return readData(name)
    .split("\n")
    .flatMap((line, index) => {
      try {
        return line.trim() === "" ? [] : [schema.parse(JSON.parse(line))];
      } catch (error) {
        const reason = error instanceof z.ZodError ? z.prettifyError(error) : String(error);
        throw new Error(`bench/data/${name}:${index + 1}: ${reason}`, { cause: error });
      }
    });
}
