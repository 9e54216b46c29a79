import { isUnary } from "../../syntax/forms.js";
import { outerTextOf } from "../../syntax/tree.js";
import { quote, type Rule } from "../rule.js";

export const wrongCopyChecked: Rule = {
  name: "wrong-copy-checked",
  summary: "After an allocation, the null test is of a copy that cannot hold its result.",
  why: "A copy keeps the value that it was given, so the test misses a failed allocation.",
  evidence: "proof",
  examples: {
    flagged: [
      "int f(char *p) { char *old = p; p = realloc(p, 64); if (!old) return -1; *p = 0; return 0; }",
      "int f(struct conn *c) { char *name = c->name; c->name = malloc(8); if (name == NULL) return -1; return 0; }",
      "int f(struct conn *c) { struct conn *same = c; c->name = malloc(8); if (!same) return -1; return 0; }",
    ],
    clean: [
      "int f(char *p) { char *q; p = malloc(8); q = p; if (!q) return -1; return 0; }",
      "int f(struct conn *c) { char *name; name = c->name = malloc(8); if (!name) return -1; return 0; }",
      "char *f(char *p) { char *old = p; p = realloc(p, 64); if (!old) return p; return p + 1; }",
    ],
  },
  checkFault(fault) {
    if (fault.kind !== "wrong test") return undefined;
    const { at, tested, target, stale } = fault;
    const whole = at.tokens.spell(at.first, at.last);
    return {
      at,
      confidence: 0.9,
      headline: `This tests ${quote(tested)}, but the allocation went to ${quote(target)}.`,
      consequence: stale
        ? `${quote(tested)} holds what ${quote(target)} held before, so a failure goes unnoticed.`
        : `${quote(tested)} cannot be null here, so a failure goes unnoticed.`,
      fix: isUnary(at, "!") ? `!${outerTextOf(target)}` : outerTextOf(target) + whole.slice(outerTextOf(tested).length),
    };
  },
};
