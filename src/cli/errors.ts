import { getSystemErrorMap } from "node:util";

/** An error's cause in plain words: "permission denied" rather than "EACCES: permission denied, open '…'". */
export function describeError(error: unknown): string {
  const { errno, message } = error as Partial<NodeJS.ErrnoException>;
  return getSystemErrorMap().get(errno ?? 0)?.[1] ?? message ?? String(error);
}

/** Runs work on a file that the user named, so that a failure of the system names that file. */
export function withFile<Result>(path: string, work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    if (!(error as NodeJS.ErrnoException).syscall) throw error;
    throw new Error(`${path}: ${describeError(error)}`, { cause: error });
  }
}
