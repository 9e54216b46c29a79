/** The faults that only a function's aliases show. Rules put them into words. */

import { enterFromOutside } from "../aliases/functions.js";
import { Layouts } from "../aliases/layouts.js";
import { standardBehaviour } from "../aliases/library.js";
import { Memory, withinBudget } from "../aliases/memory.js";
import { isLoop } from "../flow/branches.js";
import type { Scope } from "../meaning/scope.js";
import type { Scopes } from "../meaning/scopes.js";
import type { SourceFile } from "../source/source-file.js";
import { functionNameOf } from "../syntax/forms.js";
import type { FunctionExtent } from "../syntax/outline.js";
import type { Statement } from "../syntax/statements.js";
import type { Binary, Expression } from "../syntax/tree.js";
import { Copies } from "./copies.js";
import { type Dangling, Lifetimes } from "./lifetimes.js";
import { type Suspects, suspectsIn } from "./suspects.js";
import { Wrappers } from "./wrappers.js";

/** `at` is where it shows, and `cause` the call that leads to it. */
export type PointerFault =
  | Dangling
  | { kind: "same pointer"; at: Binary; cause?: undefined }
  /** `stale`: the tested pointer holds what `target` held before. Otherwise it is known not to be null. */
  | { kind: "wrong test"; at: Expression; cause: Expression; tested: Expression; target: Expression; stale: boolean };

const budget = 400_000;
/** Only what is certain is reported, so taking the fields of a union for distinct can at worst hide a write. */
const layouts = new Layouts([], "later");

export function pointerFaultsIn(file: SourceFile, scopes: Scopes, extents: readonly FunctionExtent[]): PointerFault[] {
  const wrappers = new Wrappers(file, scopes.of(undefined).names.knowledge);
  return extents.flatMap((extent) => {
    const suspects = suspectsIn(file, scopes, extent, wrappers);
    return suspects ? analyse(scopes.of(extent), suspects, wrappers) : [];
  });
}

function analyse(scope: Scope, suspects: Suspects, wrappers: Wrappers): PointerFault[] {
  const lifetimes = new Lifetimes(suspects.releases);
  const copies = new Copies(scope, suspects);
  const memory = new Memory(budget, false);
  const owner = scope.body!.extent.owner;
  const isFinished = withinBudget(() =>
    enterFromOutside(
      {
        layouts,
        memory,
        followed: new Map(),
        globals: new Map(),
        mostPaths: 1,
        takesAllBranches: false,
        trustsMacros: true,
        behaviourOf: (name) =>
          owner && scope.names.membersOf(owner, name).length > 0 ? undefined : wrappers.behaviourOf(name),
        observer: {
          reach: (statement, ending, paths, frame) => copies.reach(statement, ending, paths, frame),
          use: (use, pointer, value, path, by) => {
            lifetimes.use(use, pointer, value, path, by);
            copies.use(use, pointer, value, path, by);
            if (use === "dereferenced") path.noteAccess(value);
          },
          free: (call, pointer, value, path, result) => {
            lifetimes.free(call, pointer, value, path, result);
            if (!result && mayUnlink(scope, call)) path.moment = memory.clobber(path.moment);
          },
          assume: (value, truth, path) => lifetimes.assume(value, truth, path),
          compare: (comparison, left, right, path) => {
            lifetimes.compare(left, right, path);
            copies.compare(comparison, left, right);
          },
        },
      },
      scope,
    ),
  );
  return isFinished ? [...lifetimes.faults(), ...copies.faults()] : [];
}

/** A wrapper or a destructor may take the block off a list: `while (c->first) drop(c->first);`, `drop(c, c->first)`. */
function mayUnlink({ body }: Scope, release: Expression): boolean {
  if (standardBehaviour(functionNameOf(release) ?? "")) return false;
  for (let outer: Statement | undefined = body!.statementAt(release.first); outer; outer = outer.parent)
    if (isLoop(outer) || outer.kind === "other-compound") return true;
  return release.kind === "call" && release.args.length > 1;
}
