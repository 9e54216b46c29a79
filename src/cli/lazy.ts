/** A command's module exports `run`, which takes commander's arguments and options and may return an exit code. */
export function lazy<Parameters extends unknown[]>(
  load: () => Promise<{ run: (...parameters: Parameters) => Promise<number | void> | number | void }>,
): (...parameters: Parameters) => Promise<void> {
  return async (...parameters) => {
    const { run } = await load();
    process.exitCode = (await run(...parameters)) ?? process.exitCode;
  };
}
