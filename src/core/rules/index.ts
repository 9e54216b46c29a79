/** The only list of rules. Of two reports with equal confidence, the earlier rule's is kept. */

import { negationPrecedence } from "./negation-precedence.js";
import type { Rule } from "./rule.js";

export const rules: readonly Rule[] = [negationPrecedence];
