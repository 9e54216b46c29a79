/** One condition as rules see it: its tree, and a way to all that is known around it. */

import { type Block, blocksOf } from "../blocks/blocks.js";
import type { Rewrite } from "../equivalence/rewrites/rewrite.js";
import { historyOf, type Step } from "../flow/history.js";
import type { Knowledge } from "../knowledge/knowledge.js";
import type { Scope } from "../meaning/scope.js";
import type { PointerFault } from "../pointers/faults.js";
import type { SourceFile } from "../source/source-file.js";
import { isJunction, isUnary, type Junction, labelOf, operandsOf, withoutHints } from "../syntax/forms.js";
import type { FunctionBody } from "../syntax/function-body.js";
import type { Condition } from "../syntax/locate.js";
import { leavesOf, type Outcome } from "../syntax/outcomes.js";
import type { Statement } from "../syntax/statements.js";
import { childrenOf, type Expression } from "../syntax/tree.js";

/** A whole row of `&&`, or of `||`. */
export interface Chain {
  junction: Junction;
  operands: Expression[];
}

export class Site {
  readonly parts: Expression[] = [];
  private readonly parents: (Expression | undefined)[] = [];
  private ownStatement: Statement | undefined;
  private leafList: Outcome[] | undefined;
  private blockList: Block[] | undefined;
  private chainList: Chain[] | undefined;
  private steps: Step[] | undefined;

  constructor(
    readonly scope: Scope,
    readonly condition: Condition,
    readonly root: Expression,
    readonly faults: readonly PointerFault[] = [],
    /** In a pull request that calls itself a refactoring. */
    readonly rewrite?: Rewrite,
  ) {
    this.addParts(root, undefined);
  }

  get file(): SourceFile {
    return this.scope.names.file;
  }

  get knowledge(): Knowledge {
    return this.scope.names.knowledge;
  }

  get isCpp(): boolean {
    return this.condition.tokens.language === "cpp";
  }

  get blocks(): Block[] {
    return (this.blockList ??= blocksOf(this.root));
  }

  /** Undefined outside functions, in a macro's body, and in an `#else` arm that was set aside. */
  get body(): FunctionBody | undefined {
    return this.scope.body;
  }

  get statement(): Statement | undefined {
    return (this.ownStatement ??= this.body?.statementAt(this.condition.keyword));
  }

  /** The basic blocks, each with the value that helps to make the condition true. */
  get leaves(): Outcome[] {
    return (this.leafList ??= leavesOf({ test: this.root, truth: true }));
  }

  /** The statements that surely ran before, nearest first. */
  get history(): Step[] {
    const { body, condition } = this;
    return (this.steps ??= body ? historyOf(body, this.statement!, condition.first) : []);
  }

  get chains(): Chain[] {
    if (!this.chainList) {
      this.chainList = [];
      for (const junction of this.parts)
        if (isJunction(junction) && (junction === this.root || labelOf(this.parentOf(junction)!) !== junction.operator))
          this.chainList.push({ junction, operands: operandsOf(junction, junction.operator) });
    }
    return this.chainList;
  }

  /** The row that the part is an operand of. */
  chainAround(part: Expression): Chain | undefined {
    return this.chains.find(({ operands }) => operands.includes(part));
  }

  lineOf({ tokens, first }: Expression): number {
    return this.file.lineAt(tokens.start(first));
  }

  parentOf(part: Expression): Expression | undefined {
    return this.parents[this.parts.indexOf(part)];
  }

  /** Whether only the truth of the part matters. */
  isTested(part: Expression): boolean {
    if (part === this.root) return this.condition.kind !== "return" && this.condition.kind !== "assignment";
    const parent = this.parentOf(part)!;
    if (parent.kind === "conditional") return parent.test === part;
    return isJunction(parent) || isUnary(parent, "!") || (parent.kind === "call" && withoutHints(parent) === part);
  }

  /** As `partsOf`. */
  private addParts(part: Expression, parent: Expression | undefined): void {
    this.parts.push(part);
    this.parents.push(parent);
    if (part.kind !== "sizeof") for (const child of childrenOf(part)) this.addParts(child, part);
  }
}
