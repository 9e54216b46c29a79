import { isRepeatable } from "../../meaning/effects.js";
import { hasLooseMacro } from "../../meaning/loose-macros.js";
import { bitwise, isBinary, isUnary } from "../../syntax/forms.js";
import { asOperandOf } from "../../syntax/precedence.js";
import { type Expression, keyOf } from "../../syntax/tree.js";
import { on, quote, type Rule } from "../rule.js";

export const roundaboutBitLogic: Rule = {
  name: "roundabout-bit-logic",
  summary: "Bit logic has a much shorter form.",
  why: "Both forms have the same truth table, bit by bit, and the shorter one says what is meant.",
  evidence: "debt",
  examples: {
    flagged: ["(~*k & *m & *v) | (*k & *m & ~*v)", "(a & ~b) | (~a & b)"],
    clean: ["(*k & *m) != (*v & *m)", "(a & m) | (b & ~m)", "(a & b) | (a & c) | (b & c)"],
  },
  checkPart: on(bitwise, (part, site) => {
    const parent = site.parentOf(part);
    if (parent && isBitwise(parent)) return undefined;
    const atoms: Expression[] = [];
    const formula = read(part, atoms);
    if (formula.operators < 5 || atoms.length > 3 || !isRepeatable(site.scope, part)) return undefined;
    // With mixed widths, `~` leaves the upper bits of the narrower one clear.
    const types = atoms.map((atom) => site.scope.typeOf(atom));
    const widths = new Set(types.flatMap((type) => (type ? JSON.stringify(type) : [])));
    if (widths.size > 1 || types.some((type) => type && type.kind !== "integer")) return undefined;
    const texts = atoms.map((atom) => asOperandOf("*", atom));
    const simpler = simplerForms(texts, site.isTested(part)).find(({ table }) => table === formula.table);
    if (!simpler || hasLooseMacro(site.scope, part)) return undefined;
    const isProved = types.every((type) => type !== undefined);
    return {
      at: part,
      confidence: 0.85,
      headline: `This is a long way to write ${quote(simpler.text)}.`,
      consequence: `The two agree for all ${2 ** atoms.length} combinations of each bit${isProved ? "" : ", if the operands have one type"}.`,
      ...(isProved && { fix: simpler.text, equivalent: true }),
    };
  }),
};

/** A truth table over three atoms, one bit for each row. */
const columns = [0b10101010, 0b11001100, 0b11110000];

function isBitwise(expression: Expression): boolean {
  return isBinary(expression, "|", "&", "^") || isUnary(expression, "~");
}

function read(expression: Expression, atoms: Expression[]): { table: number; operators: number } {
  if (isUnary(expression, "~")) {
    const { table, operators } = read(expression.operand, atoms);
    return { table: ~table & 255, operators: operators + 1 };
  }
  if (isBinary(expression, "|", "&", "^")) {
    const [left, right] = [read(expression.left, atoms), read(expression.right, atoms)];
    return {
      table: apply(expression.operator, left.table, right.table),
      operators: left.operators + right.operators + 1,
    };
  }
  const known = atoms.length > 3 ? 0 : atoms.findIndex((atom) => keyOf(atom) === keyOf(expression));
  return { table: columns[known < 0 ? atoms.push(expression) - 1 : known] ?? 0, operators: 0 };
}

function apply(operator: string, left: number, right: number): number {
  if (operator === "&") return left & right;
  return operator === "|" ? left | right : left ^ right;
}

/** Each form with one or two operators. Where only truth matters, a `^` reads better as `!=`. */
function simplerForms(atoms: string[], isTested: boolean): { table: number; text: string }[] {
  const forms: { table: number; text: string }[] = [];
  const pairs = atoms.flatMap((_, first) =>
    atoms.flatMap((__, second) => (first < second ? [[first, second] as const] : [])),
  );
  for (const [first, second] of pairs) {
    const [one, other, rest] = [atoms[first]!, atoms[second]!, 3 - first - second];
    for (const inner of ["&", "|", "^"]) {
      const table = apply(inner, columns[first]!, columns[second]!);
      const compares = inner === "^" && isTested;
      forms.unshift({ table, text: `${one} ${compares ? "!=" : inner} ${other}` });
      const third = atoms[rest];
      for (const outer of third ? ["&", "|"] : []) {
        const text =
          compares && outer === "&"
            ? `(${one} & ${third}) != (${other} & ${third})`
            : `(${one} ${inner} ${other}) ${outer} ${third}`;
        forms.push({ table: apply(outer, table, columns[rest]!), text });
      }
    }
  }
  return forms;
}
