import { equalities, looksConstant, orient } from "../../syntax/forms.js";
import { on, quote, type Rule } from "../rule.js";

export const enumMismatch: Rule = {
  name: "enum-mismatch",
  summary: "A variable of one enum is compared with a constant of another.",
  why: "The test works only if the two happen to have the same number.",
  evidence: "proof",
  examples: {
    flagged: ["enum color { RED, BLUE };\nenum shape { DOT, BOX };\n\nenum color c = get();\nif (c == BOX) act();"],
    clean: [
      "enum color { RED, BLUE };\n\nenum color c = get();\nif (c == BLUE) act();",
      "enum color { RED, BLUE };\nenum { LAST = 1 };\n\nenum color c = get();\nif (c == LAST) act();",
    ],
  },
  checkPart: on(equalities, (part, { scope, file }) => {
    const { subject, bound } = orient(part);
    if (bound.kind !== "name" || !looksConstant(bound) || looksConstant(subject) || subject.kind === "cast")
      return undefined;
    const [definition, other] = scope.definitionsOf(bound);
    if (definition?.kind !== "enumerator" || other || definition.tag === "") return undefined;
    const type = scope.typeOf(subject);
    if (type?.kind !== "enum" || type.name === "" || type.name === definition.tag) return undefined;
    // One enum may carry on from another, or borrow its values.
    const isBorrowed =
      definition.value?.kind !== "number" &&
      scope.valueOf(bound) !== undefined &&
      /[a-z]{2}|[A-Z]{2}/.test(definition.value?.tokens.text ?? "");
    // A macro or an included list in the variable's enum may define the constant a second time.
    const isOwn = (tag: string): boolean => file.outline.enumerations.some((each) => each.tag === tag);
    const mayBeListed = !isOwn(definition.tag) && (isOwn(type.name) || !bound.name.includes("_"));
    return {
      at: part,
      confidence: isBorrowed || mayBeListed ? 0.4 : 0.85,
      // The variable's type is not named: another private repository may be all that declares it.
      headline: `${quote(bound)} belongs to ${quote(definition.tag)}, but ${quote(subject)} is of another enum.`,
    };
  }),
};
