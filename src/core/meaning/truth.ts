/** Which expressions stand for yes or no. */

import { isBinary, isTest, lastNameOf, truthLiteral, withoutCasts, withoutHints } from "../syntax/forms.js";
import type { Expression } from "../syntax/tree.js";
import type { Scope } from "./scope.js";

const askingName =
  /(?:^|_)(?:is|has|can|should|was|use|need|want)(?:_|[A-Z])|(?:^|[a-z_])(?:Is|Has|Can)[A-Z]|^m?_?b[A-Z]|(?:enabled?|valid|empty|ok|found|done|_p)$/;

/** By its form, its type or, failing those, its name. */
export function isTruthValued(scope: Scope, expression: Expression): boolean {
  const plain = withoutHints(expression);
  if (isTest(plain) || truthLiteral(plain) !== undefined) return true;
  if (isBinary(plain, "&", "|", "^")) return isTruthValued(scope, plain.left) && isTruthValued(scope, plain.right);
  const type = scope.typeOf(plain);
  if (type?.kind === "bool" || (type?.kind === "integer" && type.mostBits === 1)) return true;
  const named = plain.kind === "call" ? plain.callee : withoutCasts(plain);
  const isBoolean = scope
    .declarationsOf(named)
    .map(({ type: declared }) => (declared.kind === "function" ? declared.returns : declared))
    .some((declared) => declared.kind === "named" && /bool/i.test(declared.name));
  return isBoolean || askingName.test(lastNameOf(named) ?? "") || /^(?:IS|HAS)_/.test(lastNameOf(named) ?? "");
}

/** A macro that switches a feature on or off. Testing one is constant on purpose. */
export function isConfiguration(scope: Scope, expression: Expression): boolean {
  if (expression.kind !== "name") return false;
  const isSwitch =
    /(?:^|_)(?:CONFIG|HAVE|HAS|USE|WITH|ENABLED?|DISABLED?|DEBUG|TRACE|VERBOSE|SUPPORTS?|IS|FORCE|NO|ALLOW)(?:_|$)|DEBUG/i;
  const definitions = scope.definitionsOf(expression);
  if (definitions.some((definition) => definition.kind === "macro" && definition.conditional)) return true;
  const value = scope.valueOf(expression);
  if (definitions[0]?.kind !== "enumerator")
    return value === undefined || value === 0n || value === 1n || (isSwitch.test(expression.name) && value < 0n);
  return (
    definitions[0].tag === "" && (value === 0n || value === 1n || value === undefined) && isSwitch.test(expression.name)
  );
}
