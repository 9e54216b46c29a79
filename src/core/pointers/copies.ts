/** Finds tests that copies make pointless: a pointer compared with itself, or tested in place of a new allocation. */

import { evaluate } from "../aliases/expressions.js";
import type { Frame, Use } from "../aliases/frame.js";
import type { Path } from "../aliases/paths.js";
import type { Value } from "../aliases/values.js";
import { jumpsAway } from "../flow/branches.js";
import { storeOf } from "../flow/stores.js";
import type { Scope } from "../meaning/scope.js";
import type { Statement } from "../syntax/statements.js";
import type { Binary, Expression } from "../syntax/tree.js";
import type { PointerFault } from "./faults.js";
import type { Suspects } from "./suspects.js";

export class Copies {
  /** By the faulty expression; undefined once some path has shown it to be sound. */
  private readonly found = new Map<Expression, PointerFault | undefined>();
  /** By the `if` that follows an allocation: what its target held before. */
  private readonly allocations = new Map<
    Statement,
    { target: Expression; value: Expression; overwritten: Set<string> }
  >();

  constructor(
    private readonly scope: Scope,
    private readonly suspects: Suspects,
  ) {}

  reach(statement: Statement, ending: boolean, paths: Path[], frame: Frame): void {
    const check = ending ? undefined : this.suspects.checks.get(statement);
    const store = check && storeOf(this.scope.body!, statement);
    if (!check || !store || !jumpsAway(this.scope.body!.tokens, check.children[0]!)) return;
    const isNew = this.scope.body!.declarationsOf(statement).length > 0;
    const overwritten = new Set(isNew ? [] : paths.map((path) => evaluate(frame, store.target, path.fork(0)).key));
    this.allocations.set(check, { ...store, overwritten });
  }

  use(use: Use, tested: Expression, value: Value, path: Path, at: Expression): void {
    if (use !== "tested" || this.allocations.size === 0) return;
    const statement = this.scope.body!.statementAt(at.first);
    const allocation = this.allocations.get(statement);
    if (!allocation) return;
    const stale = allocation.overwritten.has(value.key);
    const isWrong = stale || path.isSet(value);
    const test = this.scope.body!.expressionOf(statement)!;
    const { target, value: cause } = allocation;
    this.record(test, isWrong ? { kind: "wrong test", at: test, cause, tested, target, stale } : undefined);
  }

  compare(at: Binary, left: Value, right: Value): void {
    if (!this.suspects.comparisons.has(at.first)) return;
    this.record(at, left.key === right.key ? { kind: "same pointer", at } : undefined);
  }

  faults(): PointerFault[] {
    return [...this.found.values()].filter((fault) => fault !== undefined);
  }

  private record(at: Expression, fault: PointerFault | undefined): void {
    if (!fault || !this.found.has(at)) this.found.set(at, fault);
  }
}
