import { earlierAccess } from "../../flow/earlier-access.js";
import { isGuardedAgainstNull } from "../../flow/guards.js";
import { isUnary } from "../../syntax/forms.js";
import { zeroTestOf } from "../../syntax/outcomes.js";
import { isSame, textOf } from "../../syntax/tree.js";
import { quote, type Rule } from "../rule.js";

export const checkedAfterUse: Rule = {
  name: "checked-after-use",
  summary: "A pointer is tested for null after it has been used.",
  why: "If it can be null, the program has already crashed; if it cannot, the test is dead or was meant for what it points to.",
  evidence: "proof",
  examples: {
    flagged: [
      "void f(struct dev *d) { int id = d->id; if (!d) return; act(id); }",
      "void f(bool *done) { *done = false; step(); if (done) act(); }",
    ],
    clean: [
      "void f(struct dev *d) { int *id = &d->id; if (!d) return; act(id); }",
      "void f(struct dev *d) { d = d->next; if (!d) return; }",
      "void f(struct dev *d) { if (slow) act(d->id); if (!d) return; }",
      "void f(struct decl *RD) { RD = RD->definition; if (!RD) return; }",
    ],
  },
  check(site) {
    const { root, condition, scope, parts } = site;
    if (condition.kind !== "if" && condition.kind !== "ternary") return undefined;
    for (const leaf of site.leaves) {
      const test = zeroTestOf(leaf);
      const pointer = test?.subject;
      const access = pointer?.kind === "name" ? earlierAccess(site, pointer) : undefined;
      const type = access && scope.localOf(pointer!) && scope.typeOf(pointer!);
      if (!pointer || !access || type?.kind !== "pointer") continue;
      if (parts.some((part) => part.kind === "assignment" || (isUnary(part, "&") && isSame(part.operand, pointer))))
        continue;
      const used = `Line ${site.lineOf(access.at)} has already used ${quote(access.at)}`;
      const pointee = scope.pointee(type);
      const isRead = parts.some((part) => isUnary(part, "*") && isSame(part.operand, pointer));
      const holdsValue =
        isUnary(access.at, "*") &&
        (pointee?.kind === "bool" ||
          pointee?.kind === "pointer" ||
          (pointee?.kind === "integer" && pointee.leastBits > 8));
      const isGuarding = site.body!.mentionsBetween(textOf(pointer), root.last + 1, site.statement!.last).length > 0;
      if (holdsValue && !isRead && !isGuarding) {
        const consequence = `${used}, so the pointer is not null; ${quote(access.at)} was probably meant.`;
        return {
          at: pointer,
          confidence: 0.88,
          headline: `This tests the pointer ${quote(pointer)}, not its value.`,
          consequence,
          fix: `*${textOf(pointer)}`,
        };
      }
      return {
        at: leaf.test,
        confidence: isGuardedAgainstNull(site, pointer) || !test.isZero ? 0.55 : 0.88,
        headline: `This null check of ${quote(pointer)} comes too late.`,
        consequence: `${used}: either move the check above it, or drop it.`,
      };
    }
    return undefined;
  },
};
