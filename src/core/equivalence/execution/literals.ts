/** The values and types of literals, of the standard library's limits, and of `sizeof`. */

import { literalValue, unescaped } from "../../meaning/constants.js";
import { standardConstant } from "../../meaning/standard-library.js";
import { T } from "../../syntax/token-kinds.js";
import type { Literal } from "../../syntax/tree.js";
import { calculate, rangeOf, resize } from "../terms/integers.js";
import { objectAddress } from "../terms/memory.js";
import type { Run } from "./run.js";
import {
  DOUBLE,
  type ExactType,
  FLOAT,
  INT,
  type IntegerType,
  integerType,
  integerValue,
  nameOf,
  pointerTo,
  promoted,
  sortOf,
  strideOf,
  UNTYPED,
  type Value,
  VOID,
} from "./values.js";

export function valueOfLiteral(run: Run, literal: Literal): Value {
  const { kind, text } = literal;
  if (kind === "string") return stringValue(run, literal);
  const value = kind === "number" ? numberValue(run, text) : characterValue(run, text);
  return value ?? { type: UNTYPED, term: run.terms.unknown(64, text) };
}

function numberValue(run: Run, text: string): Value | undefined {
  const value = literalValue(text);
  if (value === undefined) {
    const [, digits, suffix] = /^([\d.]+(?:e[+-]?\d+)?)(f?)$/i.exec(text.replaceAll("'", "")) ?? [];
    const type = suffix ? FLOAT : DOUBLE;
    return digits ? { type, term: run.terms.float(sortOf(type), Number(digits)) } : undefined;
  }
  const type = typesFor(run, text).find(({ bits, signed }) => value <= rangeOf(bits, signed)[1]);
  return type && integerValue(run.terms, type, value);
}

/** An integer literal has the first of these that holds it. */
function typesFor(run: Run, text: string): IntegerType[] {
  const suffix = /[ulz]*$/i.exec(text)![0].toLowerCase();
  let least = suffix.includes("ll") ? 64 : 32;
  if (least === 32 && /[lz]/.test(suffix)) least = longBits(run);
  const types = [least, 64].flatMap((bits) => [integerType(bits, true), integerType(bits, false)]);
  if (suffix.includes("u")) return types.filter(({ signed }) => !signed);
  const isDecimal = /^[1-9]/.test(text);
  return isDecimal ? types.filter(({ signed }) => signed) : types;
}

function characterValue(run: Run, text: string): Value | undefined {
  const character = text.startsWith("'") ? unescaped(text.slice(1, -1)) : undefined;
  if (character?.length !== 1) return undefined;
  const code = character.charCodeAt(0);
  const wraps = code > 127 && charType(run).signed;
  return integerValue(run.terms, INT, wraps ? code - 256 : code);
}

function stringValue(run: Run, { tokens, first, last, text }: Literal): Value {
  const pieces = Array.from({ length: last - first + 1 }, (_, at) => first + at);
  const contents = pieces.map((token) =>
    tokens.kind(token) === T.String && tokens.word(token).startsWith('"')
      ? unescaped(tokens.word(token).slice(1, -1))
      : undefined,
  );
  const name = contents.includes(undefined) ? `#${run.program.fingerprint(text)}` : JSON.stringify(contents.join(""));
  return {
    type: pointerTo(integerType(8, run.program.target.char === "signed")),
    term: objectAddress(run.terms, "hidden", name, 0),
  };
}

const floatConstants: Record<string, [ExactType, number]> = {
  M_PI: [DOUBLE, Math.PI],
  M_PI_2: [DOUBLE, Math.PI / 2],
  M_PI_4: [DOUBLE, Math.PI / 4],
  M_E: [DOUBLE, Math.E],
  M_LN2: [DOUBLE, Math.LN2],
  M_SQRT2: [DOUBLE, Math.SQRT2],
  DBL_MAX: [DOUBLE, Number.MAX_VALUE],
  DBL_MIN: [DOUBLE, 2 ** -1022],
  DBL_EPSILON: [DOUBLE, Number.EPSILON],
  HUGE_VAL: [DOUBLE, Infinity],
  FLT_MAX: [FLOAT, (2 - 2 ** -23) * 2 ** 127],
  FLT_MIN: [FLOAT, 2 ** -126],
  FLT_EPSILON: [FLOAT, 2 ** -23],
  INFINITY: [FLOAT, Infinity],
  NAN: [FLOAT, NaN],
};

const limitBits: Record<string, number> = {
  CHAR: 8,
  SCHAR: 8,
  SHRT: 16,
  INT: 32,
  LLONG: 64,
  INT8: 8,
  INT16: 16,
  INT32: 32,
  INT64: 64,
};

export function standardValue(run: Run, name: string): Value | undefined {
  const { terms } = run;
  if (name === "NULL" || name === "nullptr") return { type: pointerTo(VOID), term: terms.integer(64, 0) };
  const constant = standardConstant(name);
  if (constant !== undefined) return integerValue(terms, INT, constant);
  if (Object.hasOwn(floatConstants, name)) {
    const [type, value] = floatConstants[name]!;
    return { type, term: terms.float(sortOf(type), value) };
  }
  const [, unsigned, stem = "", end] = /^(U?)([A-Z\d]+)_(MIN|MAX)$/.exec(name) ?? [];
  const bits = /^(?:LONG|S?SIZE)$/.test(stem) ? longBits(run) : limitBits[stem];
  if (!bits) return undefined;
  const signed = stem === "CHAR" ? charType(run).signed : !unsigned && stem !== "SIZE";
  const type = promoted(integerType(bits, signed)) as IntegerType;
  return integerValue(terms, type, rangeOf(bits, signed)[end === "MIN" ? 0 : 1]);
}

export function sizeType(run: Run): IntegerType {
  return integerType(longBits(run), false);
}

export function sizeOf(run: Run, type: ExactType, text: string): Value {
  const { terms } = run;
  const size = sizeType(run);
  if (type.kind === "pointer") return integerValue(terms, size, size.bits / 8);
  if (type.kind === "integer" || type.kind === "float") return integerValue(terms, size, strideOf(type));
  if (type.kind === "array" && type.length !== undefined) {
    const element = sizeOf(run, type.of, `${text}[]`).term;
    return { type: size, term: calculate("mul", element, terms.integer(size.bits, type.length)) };
  }
  const name = ("name" in type && nameOf(type)) || text + dimensionsOf(type);
  const bytes = terms.unknown(32, `sizeof ${run.setup.inReview ? name : run.program.fingerprint(name)}`);
  return { type: size, term: resize(bytes, size.bits, false) };
}

function dimensionsOf(type: ExactType): string {
  return type.kind === "array" ? `[${type.size}]${dimensionsOf(type.of)} ${nameOf(type.of)}` : "";
}

function longBits({ program }: Run): number {
  program.dependsOnTarget = true;
  return program.target.bits;
}

function charType({ program }: Run): IntegerType {
  program.dependsOnTarget = true;
  return integerType(8, program.target.char === "signed");
}
