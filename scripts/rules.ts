/** `npm run rules`: writes the list of rules and their page, after a rule is added or changed. */

import { writeFileSync } from "node:fs";
import { listPath, rulesList } from "./rules-list.js";
import { pagePath, rulesPage } from "./rules-page.js";

writeFileSync(listPath, rulesList());
const { rules } = await import("../src/core/rules/index.js");
writeFileSync(pagePath, rulesPage(rules));
