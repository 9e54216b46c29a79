/** A progress bar on standard error: on a terminal only, and only once the work has proved long. */

export interface Progress {
  advance(files: number): void;
  end(): void;
}

const QUIET_MS = 500;

export async function showProgress(label: string, totalFiles: number): Promise<Progress> {
  if (!process.stderr.isTTY || process.env.TERM === "dumb") return { advance() {}, end() {} };
  const { SingleBar } = await import("cli-progress");
  const bar = new SingleBar({
    format: `${label} {bar} {percentage}% of {total} files`,
    barCompleteChar: "█",
    barIncompleteChar: "░",
    barsize: 30,
    clearOnComplete: true,
    // Lines are cut to fit rather than the terminal's wrapping turned off, which Ctrl-C would leave so.
    linewrap: true,
  });
  const start = performance.now();
  let done = 0;
  return {
    advance(files) {
      done += files;
      if (bar.isActive) bar.update(done);
      else if (performance.now() - start > QUIET_MS) bar.start(totalFiles, done);
    },
    end: () => bar.stop(),
  };
}
