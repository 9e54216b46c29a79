/** Asks a solver whether a term can be true, in SMT-LIB. */

import { bitsOfFloat, floatOfBits } from "./floats.js";
import { allCasesOf } from "./logic.js";
import { cellOf, read, regionSize } from "./memory.js";
import { isFloat, type Sort, subtermsOf, type Term } from "./term.js";

/** Runs a script and returns what it prints. The same script always prints the same. */
export type Solver = (script: string) => string;

export interface Question {
  goal: Term;
  /** The solver's own count of steps, of which it takes two or three million a second. */
  steps: number;
  /** Otherwise arithmetic on floats is left uninterpreted, which proves less but far sooner. */
  exactFloats: boolean;
  /** Valid addresses are those that a trial uses, and the inputs are given back. */
  wantsInputs: boolean;
}

export type Answer = { possible: false } | { possible: true; inputs: Map<Term, Term> } | undefined;

/** The solver does not count all its work, so what would take it long to read is not asked. */
const mostTerms = 30_000;
const mostExactFloatOperations = 24;

export function solve(solver: Solver, question: Question): Answer {
  const { goal, steps, exactFloats, wantsInputs } = question;
  const stores = subtermsOf([goal]).filter(({ operator }) => operator === "store");
  const overwritten = new Map(stores.slice(-40).map((term) => [term, read(term.args[0]!, cellOf(term))]));
  const all = subtermsOf([goal, ...overwritten.values()]);
  if (all.length > mostTerms) return undefined;
  if (exactFloats && all.filter(isFloatArithmetic).length > mostExactFloatOperations) return undefined;

  const writer = new Writer(question);
  const definitions = all.map((term) => `(define-fun t${term.id} () ${sortText(term.sort)} ${writer.write(term)})`);
  const inputs = wantsInputs ? all.filter(({ operator, sort }) => /input|read/.test(operator) && sort !== "world") : [];
  const script = [
    `(set-option :rlimit ${steps})(declare-sort World 0)`,
    ...writer.declarations,
    ...definitions,
    // Storing what a cell already holds changes nothing.
    ...[...overwritten].map(
      ([{ id, args }, old]) => `(assert (=> (= t${args[2]!.id} t${old.id}) (= t${id} t${args[0]!.id})))`,
    ),
    `(assert t${goal.id})(check-sat)`,
    inputs.length > 0 ? `(get-value (${inputs.map(({ id }) => `t${id}`).join(" ")}))` : "",
  ];
  const output = solver(script.join("\n"));
  if (output.startsWith("unsat")) return { possible: false };
  if (output.startsWith("sat")) return { possible: true, inputs: readValues(output, inputs) };
  if (/^\(error(?!.*(?:canceled|resource limit|memory))/.test(output))
    throw new Error(`the solver refused a question: ${output}`);
  return undefined;
}

export function isFloatArithmetic({ operator, name }: Term): boolean {
  return /^(?:fadd|fsub|fmul|fdiv|to-)/.test(operator) || (operator === "math" && name !== "fabs");
}

function sortText(sort: Sort): string {
  if (typeof sort === "number") return `(_ BitVec ${sort})`;
  return { float: "Float32", double: "Float64", bool: "Bool", world: "World" }[sort];
}

const roundings: Record<string, string> = { floor: "RTN", ceil: "RTP", trunc: "RTZ", round: "RNA" };

class Writer {
  readonly declarations: string[] = [];
  private readonly functions = new Map<string, string>();

  constructor(private readonly question: Question) {}

  write(term: Term): string {
    const { operator, sort, name, args } = term;
    const [a, b, c] = args.map(({ id }) => `t${id}`);
    const from = args[0]?.sort as number;
    const toFloat = sort === "float" ? "(_ to_fp 8 24)" : "(_ to_fp 11 53)";
    if (isFloatArithmetic(term) && !this.question.exactFloats) return this.uninterpreted(term);
    switch (operator) {
      case "constant":
        if (sort === "world") return this.uninterpreted(term);
        if (!isFloat(sort)) return sort === "bool" ? name : `(_ bv${name} ${sort})`;
        return `(${toFloat} (_ bv${bitsOfFloat(term.value as number, sort)} ${sort === "float" ? 32 : 64}))`;
      case "test":
        return `(ite ${a} ${b} ${c})`;
      case "choice": {
        const cases = allCasesOf(term);
        const last = `t${cases.pop()![1].id}`;
        return cases.reduceRight((rest, [guard, value]) => `(ite t${guard.id} t${value.id} ${rest})`, last);
      }
      case "any":
        return `(or ${args.map(({ id }) => `t${id}`).join(" ")})`;
      case "equal":
        return `(= ${a} ${b})`;
      case "less":
        return `(bv${name[0]}lt ${a} ${b})`;
      case "resize":
        if (name === "") return `((_ extract ${Number(sort) - 1} 0) ${a})`;
        return `((_ ${name === "signed" ? "sign" : "zero"}_extend ${Number(sort) - from}) ${a})`;
      case "overflows": {
        const wide = (text?: string): string => `((_ sign_extend ${name === "mul" ? from : 1}) ${text})`;
        return `(distinct (bv${name} ${wide(a)} ${wide(b)}) ${wide(`(bv${name} ${a} ${b})`)})`;
      }
      case "offset":
        return `(bvadd ${a} ${b})`;
      case "invalid": {
        const isLow = `(= ((_ extract 63 32) ${a}) (_ bv0 32))`;
        const isOutside = `(bvuge ((_ extract 31 0) ${a}) (_ bv${regionSize} 32))`;
        if (this.question.wantsInputs) return `(or ${isLow} ${isOutside})`;
        return `(or (= ${a} (_ bv0 64)) ${this.uninterpreted(term)})`;
      }
      case "fadd":
      case "fsub":
      case "fmul":
      case "fdiv":
        return `(fp.${operator.slice(1)} RNE ${a} ${b})`;
      case "fneg":
        return `(fp.neg ${a})`;
      case "fequal":
        return `(fp.eq ${a} ${b})`;
      case "fless":
        return `(fp.lt ${a} ${b})`;
      case "math":
        if (name === "fabs") return `(fp.abs ${a})`;
        if (name === "sqrt") return `(fp.sqrt RNE ${a})`;
        return roundings[name] ? `(fp.roundToIntegral ${roundings[name]} ${a})` : this.uninterpreted(term);
      case "to-float":
        return `(${name === "unsigned" ? toFloat.replace("fp", "fp_unsigned") : toFloat} RNE ${a})`;
      case "to-integer":
        return `((_ fp.to_${name[0]}bv ${sort}) RTZ ${a})`;
      case "reinterpret":
        return isFloat(sort) ? `(${toFloat} ${a})` : this.uninterpreted(term);
      case "input":
      case "unknown":
      case "untyped":
      case "object":
      case "member":
      case "read":
      case "store":
      case "call":
        return this.uninterpreted(term);
      default:
        return `(bv${operator} ${a} ${b})`;
    }
  }

  /** Numbered, so that no name from the source reaches the script. */
  private uninterpreted({ operator, name, sort, args }: Term): string {
    const signature = `(${args.map((argument) => sortText(argument.sort)).join(" ")}) ${sortText(sort)}`;
    const key = `${operator} ${signature} ${name}`;
    let symbol = this.functions.get(key);
    if (!symbol) {
      this.functions.set(key, (symbol = `f${this.functions.size}`));
      this.declarations.push(`(declare-fun ${symbol} ${signature})`);
    }
    return args.length === 0 ? symbol : `(${symbol} ${args.map(({ id }) => `t${id}`).join(" ")})`;
  }
}

const specialFloats: Record<string, number> = { "+zero": 0, "-zero": -0, "+oo": Infinity, "-oo": -Infinity, NaN };

function readValues(output: string, inputs: Term[]): Map<Term, Term> {
  const texts = new Map(
    Array.from(output.matchAll(/\(t(\d+)\s+(#\w+|\([^()]*\))\)/g), ([, id, text]) => [Number(id), text!]),
  );
  const values = new Map<Term, Term>();
  for (const input of inputs) {
    const { terms, sort } = input;
    const text = texts.get(input.id);
    if (text === undefined) continue;
    // `#x2a`, `(fp #b0 #x7f #b01)` or `(_ NaN 8 24)`.
    const digits = Array.from(text.matchAll(/#([bx])(\w+)/g), ([, base, number]) =>
      BigInt(`0${base}${number}`)
        .toString(2)
        .padStart(number!.length * (base === "x" ? 4 : 1), "0"),
    );
    const bits = BigInt(`0b0${digits.join("")}`);
    const special = specialFloats[text.split(" ")[1] ?? ""];
    values.set(
      input,
      isFloat(sort) ? terms.float(sort, special ?? floatOfBits(bits, sort)) : terms.integer(sort, bits),
    );
  }
  return values;
}
