/** `src/core/rules/index.ts`, made from the files beside it. */

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const folder = fileURLToPath(new URL("../src/core/rules", import.meta.url));
export const listPath = join(folder, "index.ts");

/** Of two reports with equal confidence, the one from the earlier folder is kept. */
const folders = ["near-misses", "proofs", "pointers", "conventions", "debt", "anomalies"];

export function rulesList(): string {
  const rules = readdirSync(folder, { recursive: true, encoding: "utf8" })
    .filter((path) => path.endsWith(".ts"))
    .flatMap((path) => {
      const source = readFileSync(join(folder, path), "utf8");
      const name = /^export const (\w+): Rule = /m.exec(source)?.[1];
      if (!name && /^\s+flagged: \[|examples: \{ flagged/m.test(source))
        throw new Error(`${path} must hold \`export const NAME: Rule = \``);
      const [group = "", file = ""] = path.split(/[\\/]/);
      if (name && !folders.includes(group)) throw new Error(`${path} must be in one of ${folders.join(", ")}`);
      return name ? { name, group, file: file.replace(/ts$/, "js") } : [];
    })
    .sort(
      (one, other) => folders.indexOf(one.group) - folders.indexOf(other.group) || (one.file < other.file ? -1 : 1),
    );
  return [
    "/** Written by `npm run rules`. Of two reports with equal confidence, the earlier rule's is kept. */\n",
    ...rules.map(({ name, group, file }) => `import { ${name} } from "./${group}/${file}";`),
    'import type { Rule } from "./rule.js";\n',
    "export const rules: readonly Rule[] = [",
    ...rules.map(({ name }) => `  ${name},`),
    "];\n",
  ].join("\n");
}
