import { constantUseOf, familyOf, ownTallies } from "../../knowledge/conventions.js";
import { Key } from "../../knowledge/keys.js";
import { quote, type Rule } from "../rule.js";

export const constantFamily: Rule = {
  name: "constant-family",
  summary: "A constant is tested against another field than the one that it belongs to.",
  why: "Everywhere else that family of constants goes with a neighbouring field, so this test reads unrelated bits.",
  evidence: "convention",
  examples: {
    habit: "if (s->policy & EVICT_LRU) act();\nif (s->flags & SERVER_BUSY) act();",
    flagged: [
      "struct server { int policy; int flags; };\n\nstruct server *s = get();\nif (s->flags & EVICT_LRU) act();",
    ],
    clean: [
      "struct server { int policy; int flags; };\n\nstruct server *s = get();\nif (s->policy & EVICT_LRU) act();",
      "struct server { int saved; };\n\nstruct server *s = get();\nif (s->saved & EVICT_LRU) act();",
    ],
  },
  check({ leaves, knowledge, scope, body }) {
    for (const { test } of leaves) {
      const use = constantUseOf(test);
      if (use?.subject.kind !== "member" || familyOf(use.constant) === "") continue;
      const { constant, operator, subject, field } = use;
      const tallies = ownTallies(knowledge, Key.constant + constant);
      const [usual, other] = tallies.filter(
        ({ value }) => value !== `${operator} ${field}` && value.length > operator.length + 1,
      );
      const own = tallies.find(({ value }) => value === `${operator} ${field}`)?.count ?? 1;
      if (!usual || other || own > 1 || !usual.value.startsWith(operator) || usual.scope !== "repository") continue;
      const usualField = usual.value.slice(operator.length + 1);
      const withFamily = (name: string, isWanted: (family: string) => boolean): number =>
        ownTallies(knowledge, Key.family + name).reduce(
          (total, { value, count }) => total + (isWanted(value) ? count : 0),
          0,
        );
      const stem = constant.slice(0, constant.indexOf("_", 1) + 1);
      const support = withFamily(usualField, (family) => family === familyOf(constant));
      if (support < 5 || withFamily(field, (family) => family.startsWith(stem)) > 1) continue;
      const [definition] = scope.definitionsOf(subject);
      if (definition?.kind !== "declaration" || scope.names.membersOf(definition.owner, usualField).length === 0)
        continue;
      // `old_state` and `saved_flags` hold the same constants as `state` and `flags`.
      const isTwin = field.includes(usualField) || (body?.mentionsOf(usualField).length ?? 0) > 0;
      const hasOwnFamily = withFamily(field, (family) => !family.startsWith(stem)) >= 3;
      return {
        at: subject,
        confidence:
          !isTwin &&
          (operator === "&" ? hasOwnFamily || usualField.startsWith(field) : hasOwnFamily && usual.count >= 5)
            ? 0.84
            : 0.35,
        headline: `${quote(constant)} is tested against ${quote(field)} here, but against ${quote(usualField)} everywhere else.`,
        evidence: `${quote(`${familyOf(constant)}…`)} goes with ${quote(usualField)} in ${support} places`,
        ...(usual.example && { example: usual.example }),
        fix:
          subject.tokens.text.slice(subject.tokens.start(subject.first), subject.tokens.start(subject.last)) +
          usualField,
      };
    }
    return undefined;
  },
};
