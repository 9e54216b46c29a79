/** One run of the analysis over a file, and one call of a function within that run. */

import type { Scope } from "../meaning/scope.js";
import type { ValueType } from "../meaning/types.js";
import type { Statement } from "../syntax/statements.js";
import { T } from "../syntax/token-kinds.js";
import type { Tokens } from "../syntax/tokens.js";
import type { Binary, Declaration, Expression } from "../syntax/tree.js";
import type { Layouts } from "./layouts.js";
import type { Behaviour } from "./library.js";
import type { Memory } from "./memory.js";
import type { Path } from "./paths.js";
import type { Summary } from "./summary.js";
import type { Value } from "./values.js";

export interface Run {
  layouts: Layouts;
  memory: Memory;
  observer: Observer;
  /** The functions whose calls are followed, by name. */
  followed: ReadonlyMap<string, () => Scope>;
  /** What a function that is not followed is known to do. */
  behaviourOf(name: string): Behaviour | undefined;
  mostPaths: number;
  /** Both branches are taken even where a test's outcome is known. */
  takesAllBranches: boolean;
  /** A macro is taken to keep no address, and to use only the locals in its own text. That is likely, and no proof. */
  trustsMacros?: boolean;
  /** The addresses of globals, statics and functions. */
  globals: Map<string | Declaration, Value>;
}

export type Use = "dereferenced" | "read" | "passed" | "tested" | "returned";

/** Is told what happens on each path. Code in a loop or a callee is told of more than once. */
export interface Observer {
  /** Before a statement, before each test of a loop, and (`ending`) at the closing brace of a block. */
  reach?(statement: Statement, ending: boolean, paths: Path[], frame: Frame): void;
  /** `by` is the call, test or dereference that uses the pointer. */
  use?(use: Use, pointer: Expression, value: Value, path: Path, by: Expression): void;
  /** `result` is the new block, if it was reallocated. */
  free?(call: Expression, pointer: Expression, value: Value, path: Path, result?: Value): void;
  allocate?(call: Expression, value: Value, path: Path): void;
  compare?(comparison: Binary, left: Value, right: Value, path: Path): void;
  /** The path goes on because the value is, or is not, null. */
  assume?(value: Value, truth: boolean, path: Path): void;
}

export interface Recursion {
  summary: Summary;
  /** What the inner calls pass for each parameter, by `Summary.keyOf`. */
  passed: Map<string, Value>[];
  /** An inner call was met, or passed something new, in this run. */
  grown: boolean;
  met: boolean;
}

export class Frame {
  /** Where the calls of the function from within itself are gathered. */
  recursion: Recursion | undefined;

  constructor(
    readonly run: Run,
    readonly scope: Scope,
    readonly caller?: Frame,
    /** The calls that lead here. Objects made at one place under one chain share a site. */
    readonly chain = "",
    readonly variables = new Map<Declaration, Value>(),
  ) {}

  get memory(): Memory {
    return this.run.memory;
  }

  /** Makes the variable anew, as each run of its declaration does. */
  declare(declaration: Declaration, initially: "blank" | "zero" | "unknown"): Value {
    const type = this.scope.resolve(declaration.type);
    const isOpaque = !declaration.reference && (this.isClass(type) || declaration.qualifiers.includes("volatile"));
    const address = this.memory.create(`${this.chain} ${declaration.token}`, {
      initially: isOpaque || (!type && initially === "blank") ? "unknown" : initially,
      scalar: isScalar(type),
      sealed: true,
    });
    if (isOpaque) this.memory.escape(address);
    this.variables.set(
      this.scope.body?.localsAt(declaration.name, declaration.token).at(-1)?.declaration ?? declaration,
      address,
    );
    return address;
  }

  /** Where a local is kept. For a reference, that holds the address it refers to. */
  local(declaration: Declaration): Value {
    const { qualifiers, name } = declaration;
    if (qualifiers.includes("extern")) return this.global(name, this.scope.resolve(declaration.type));
    if (qualifiers.includes("static")) return this.global(declaration, this.scope.resolve(declaration.type));
    return this.variables.get(declaration) ?? this.declare(declaration, "unknown");
  }

  global(key: string | Declaration, type: ValueType | undefined, initially: "zero" | "unknown" = "unknown"): Value {
    const { globals, memory } = this.run;
    if (!globals.has(key)) {
      const traits = { initially, scalar: isScalar(type), born: 0, escapedAt: 0 };
      globals.set(key, memory.create(`global ${globals.size}`, traits));
    }
    return globals.get(key)!;
  }

  /** A C++ type whose constructors and operators run code of their own. */
  isClass(type: ValueType | undefined): boolean {
    return this.scope.isCpp && type?.kind === "record" && !this.run.layouts.isPlain(type.name);
  }

  /** For code that is not understood: it may do anything to, and through, the variables that it names. */
  forget({ tokens, first, last }: { tokens: Tokens; first: number; last: number }, path: Path): void {
    for (let token = first; token <= last; token++)
      if (tokens.kind(token) === T.Name && tokens.kind(token - 1) !== T.Member) this.expose(tokens.word(token), token);
    path.moment = this.memory.clobber(path.moment);
  }

  /** Lets unknown code reach the local that has the name at the token. */
  expose(name: string, token: number): void {
    const local = this.scope.body?.localsAt(name, token).at(-1);
    if (local) this.memory.escape(this.local(local.declaration));
  }
}

export function isScalar(type: ValueType | undefined): boolean {
  return type !== undefined && type.kind !== "record" && type.kind !== "array" && type.kind !== "function";
}
