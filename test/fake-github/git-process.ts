import { spawn, type ChildProcessByStdio } from "node:child_process";
import type { Readable, Writable } from "node:stream";

export const gitEnvironment = { PATH: process.env.PATH, GIT_CONFIG_GLOBAL: "/dev/null", GIT_CONFIG_NOSYSTEM: "1" };

/** A long-lived git command that answers one line at a time, so that a request costs no process start. */
export class GitProcess {
  private child?: ChildProcessByStdio<Writable, Readable, null>;
  private queue: Promise<unknown> = Promise.resolve();

  constructor(private readonly args: string[]) {}

  /** Resolves with all that git prints until `isComplete` holds. */
  ask(input: string, isComplete: (chunks: Buffer[], bytes: number) => boolean): Promise<Buffer> {
    const answer = this.queue.then(() => this.exchange(input, isComplete));
    this.queue = answer.catch(() => {});
    return answer;
  }

  close(): void {
    this.child?.kill();
  }

  private exchange(input: string, isComplete: (chunks: Buffer[], bytes: number) => boolean): Promise<Buffer> {
    const child = (this.child ??= spawn("git", this.args, { env: gitEnvironment, stdio: ["pipe", "pipe", "inherit"] }));
    return new Promise((resolve, reject) => {
      const chunks: Buffer[] = [];
      let bytes = 0;
      const onExit = () => {
        this.child = undefined;
        reject(new Error(`git ${this.args.join(" ")} ended while answering ${input}`));
      };
      const onData = (chunk: Buffer) => {
        chunks.push(chunk);
        bytes += chunk.length;
        if (!isComplete(chunks, bytes)) return;
        child.stdout.off("data", onData);
        child.off("exit", onExit);
        resolve(Buffer.concat(chunks));
      };
      child.stdout.on("data", onData);
      child.once("exit", onExit);
      child.stdin.write(input);
    });
  }
}
