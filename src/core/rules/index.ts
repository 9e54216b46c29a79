/** Written by `npm run rules`. Of two reports with equal confidence, the earlier rule's is kept. */

import { andOrPrecedence } from "./near-misses/and-or-precedence.js";
import { arithmeticPrecedence } from "./near-misses/arithmetic-precedence.js";
import { assignmentForComparison } from "./near-misses/assignment-for-comparison.js";
import { assignmentPrecedence } from "./near-misses/assignment-precedence.js";
import { bitwiseForLogical } from "./near-misses/bitwise-for-logical.js";
import { chainedComparison } from "./near-misses/chained-comparison.js";
import { characterRange } from "./near-misses/character-range.js";
import { commaInCondition } from "./near-misses/comma-in-condition.js";
import { constantOperand } from "./near-misses/constant-operand.js";
import { copyPasteSlip } from "./near-misses/copy-paste-slip.js";
import { guardMismatch } from "./near-misses/guard-mismatch.js";
import { logicalForBitwise } from "./near-misses/logical-for-bitwise.js";
import { loopMismatch } from "./near-misses/loop-mismatch.js";
import { macroPrecedence } from "./near-misses/macro-precedence.js";
import { maskPrecedence } from "./near-misses/mask-precedence.js";
import { misplacedParenthesis } from "./near-misses/misplaced-parenthesis.js";
import { negationPrecedence } from "./near-misses/negation-precedence.js";
import { partialUpdate } from "./near-misses/partial-update.js";
import { straySemicolon } from "./near-misses/stray-semicolon.js";
import { ternaryPrecedence } from "./near-misses/ternary-precedence.js";
import { wrongLength } from "./near-misses/wrong-length.js";
import { wrongVariableChecked } from "./near-misses/wrong-variable-checked.js";
import { addressAsTruth } from "./proofs/address-as-truth.js";
import { behaviourChange } from "./proofs/behaviour-change.js";
import { checkedAfterUse } from "./proofs/checked-after-use.js";
import { constantMask } from "./proofs/constant-mask.js";
import { contradictoryTests } from "./proofs/contradictory-tests.js";
import { deadOperand } from "./proofs/dead-operand.js";
import { duplicateOperand } from "./proofs/duplicate-operand.js";
import { enumMismatch } from "./proofs/enum-mismatch.js";
import { identicalBranches } from "./proofs/identical-branches.js";
import { nanEquality } from "./proofs/nan-equality.js";
import { nullGuardInverted } from "./proofs/null-guard-inverted.js";
import { offByOneBound } from "./proofs/off-by-one-bound.js";
import { outOfTypeRange } from "./proofs/out-of-type-range.js";
import { overflowTest } from "./proofs/overflow-test.js";
import { pointerForValue } from "./proofs/pointer-for-value.js";
import { selfComparison } from "./proofs/self-comparison.js";
import { settledByEarlierTest } from "./proofs/settled-by-earlier-test.js";
import { stringAddressCompare } from "./proofs/string-address-compare.js";
import { unreachableElseIf } from "./proofs/unreachable-else-if.js";
import { unsignedBelowZero } from "./proofs/unsigned-below-zero.js";
import { useBeforeGuard } from "./proofs/use-before-guard.js";
import { wrongResultTest } from "./proofs/wrong-result-test.js";
import { doubleFree } from "./pointers/double-free.js";
import { samePointerCompared } from "./pointers/same-pointer-compared.js";
import { staleAfterRealloc } from "./pointers/stale-after-realloc.js";
import { useAfterFree } from "./pointers/use-after-free.js";
import { wrongCopyChecked } from "./pointers/wrong-copy-checked.js";
import { constantFamily } from "./conventions/constant-family.js";
import { impossibleResult } from "./conventions/impossible-result.js";
import { resultConvention } from "./conventions/result-convention.js";
import { manyUnrelatedTests } from "./debt/many-unrelated-tests.js";
import { roundaboutBitLogic } from "./debt/roundabout-bit-logic.js";
import { stackedCasts } from "./debt/stacked-casts.js";
import { truthAsNumber } from "./debt/truth-as-number.js";
import { unclearGrouping } from "./debt/unclear-grouping.js";
import { workInCondition } from "./debt/work-in-condition.js";
import { anomalousBlock } from "./anomalies/anomalous-block.js";
import type { Rule } from "./rule.js";

export const rules: readonly Rule[] = [
  andOrPrecedence,
  arithmeticPrecedence,
  assignmentForComparison,
  assignmentPrecedence,
  bitwiseForLogical,
  chainedComparison,
  characterRange,
  commaInCondition,
  constantOperand,
  copyPasteSlip,
  guardMismatch,
  logicalForBitwise,
  loopMismatch,
  macroPrecedence,
  maskPrecedence,
  misplacedParenthesis,
  negationPrecedence,
  partialUpdate,
  straySemicolon,
  ternaryPrecedence,
  wrongLength,
  wrongVariableChecked,
  addressAsTruth,
  behaviourChange,
  checkedAfterUse,
  constantMask,
  contradictoryTests,
  deadOperand,
  duplicateOperand,
  enumMismatch,
  identicalBranches,
  nanEquality,
  nullGuardInverted,
  offByOneBound,
  outOfTypeRange,
  overflowTest,
  pointerForValue,
  selfComparison,
  settledByEarlierTest,
  stringAddressCompare,
  unreachableElseIf,
  unsignedBelowZero,
  useBeforeGuard,
  wrongResultTest,
  doubleFree,
  samePointerCompared,
  staleAfterRealloc,
  useAfterFree,
  wrongCopyChecked,
  constantFamily,
  impossibleResult,
  resultConvention,
  manyUnrelatedTests,
  roundaboutBitLogic,
  stackedCasts,
  truthAsNumber,
  unclearGrouping,
  workInCondition,
  anomalousBlock,
];
