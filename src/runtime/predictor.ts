import { readFileSync } from "node:fs";
import type { EquivalencePredictor } from "../core/prediction/equivalence.js";
import { packagePath } from "./package.js";

export const PREDICTOR_PATH = packagePath("models/equivalence.json");

export function loadPredictor(): EquivalencePredictor {
  return JSON.parse(readFileSync(PREDICTOR_PATH, "utf8")) as EquivalencePredictor;
}
