/** z3, loaded only when some work turns out to need it. */

import type { Solver } from "../core/equivalence/terms/smt.js";

class SolverNeeded extends Error {}

let loaded: Solver | undefined;
let loading: Promise<Solver> | undefined;

/** The work must be pure: if it asks for the solver before that is loaded, it is dropped and run again. */
export async function withSolver<Result>(work: (solver: Solver) => Result | Promise<Result>): Promise<Result> {
  try {
    return await work(loaded ?? refuse);
  } catch (error) {
    if (!(error instanceof SolverNeeded)) throw error;
  }
  loaded = await (loading ??= loadZ3());
  return work(loaded);
}

function refuse(): never {
  throw new SolverNeeded();
}

async function loadZ3(): Promise<Solver> {
  const { init } = await import("z3-solver");
  const { Z3, em } = await init();
  return (script) => {
    // A context of its own for each script, so that an answer does not depend on those before it.
    const config = Z3.mk_config();
    const context = Z3.mk_context(config);
    const bytes = new TextEncoder().encode(`${script}\0`);
    const pointer = em._malloc(bytes.length);
    try {
      em.HEAPU8.set(bytes, pointer);
      // The package's own wrapper starts a thread, which would keep the process alive.
      return em.UTF8ToString(em._Z3_eval_smtlib2_string(context, pointer));
    } finally {
      em._free(pointer);
      Z3.del_context(context);
      Z3.del_config(config);
    }
  };
}
