/** The built `iffy` as a process of its own, which can be signalled and started again. */
import { spawn, type ChildProcess } from "node:child_process";
import { once } from "node:events";
import { createServer, type AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { packagePath } from "../../src/runtime/package.js";

export type Environment = Record<string, string | undefined>;

export class Service {
  child!: ChildProcess;
  /** The end of what it has printed, over all its starts. */
  output = "";
  exited!: Promise<number | null>;

  constructor(
    private readonly command: string[],
    private readonly env: Environment,
    readonly port = 0,
    private readonly main = packagePath("dist/cli/main.js"),
  ) {}

  static async listening(command: "serve" | "worker", env: Environment, ...options: string[]): Promise<Service> {
    const port = await freePort();
    const all = command === "serve" ? [command, ...options] : [command, "--port", String(port)];
    return new Service(all, { ...env, HOST: "127.0.0.1", PORT: String(port) }, port).start();
  }

  get url(): string {
    return `http://127.0.0.1:${this.port}`;
  }

  get isRunning(): boolean {
    return this.child.exitCode === null && this.child.signalCode === null;
  }

  spawn(): this {
    // Away from the checkout, whose .env file could hold a real App's credentials.
    const options = { cwd: this.env.IFFY_DATA_DIR ?? tmpdir(), env: { PATH: process.env.PATH, ...this.env } };
    this.child = spawn(process.execPath, [this.main, ...this.command], options);
    for (const stream of [this.child.stdout!, this.child.stderr!]) {
      stream.on("data", (chunk) => (this.output = `${this.output}${chunk}`.slice(-200_000)));
    }
    this.exited = once(this.child, "close").then(([code]) => code);
    return this;
  }

  /** Resolves once it answers. */
  async start(): Promise<this> {
    this.spawn();
    while (!(await this.get("/healthz")).status) {
      if (!this.isRunning) throw new Error(`iffy ${this.command[0]} did not start:\n${this.output.slice(-2000)}`);
      await sleep(100);
    }
    return this;
  }

  /** Gives its exit code. */
  stop(signal: NodeJS.Signals = "SIGTERM"): Promise<number | null> {
    this.child.kill(signal);
    return this.exited;
  }

  /** The status is 0 if nothing answers. */
  async get(path: string): Promise<{ status: number; text: string }> {
    try {
      const response = await fetch(this.url + path);
      return { status: response.status, text: await response.text() };
    } catch {
      return { status: 0, text: "" };
    }
  }

  /** Gives the sum of the series that begin with a name. */
  async metrics(): Promise<(name: string) => number> {
    const lines = (await this.get("/metrics")).text.split("\n");
    return (name) =>
      lines.filter((line) => line.startsWith(name)).reduce((total, line) => total + Number(line.split(" ").at(-1)), 0);
  }
}

/** Runs a command that ends by itself. */
export async function runIffy(command: string[], env: Environment): Promise<{ code: number | null; output: string }> {
  const service = new Service(command, env).spawn();
  return { code: await service.exited, output: service.output };
}

export async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}
