/** What the operator sets, read from the environment once. No message here ever holds a variable's value. */

import { createPrivateKey } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { z } from "zod";

export interface Config {
  host: string;
  port: number;
  logLevel: string;
  publicUrl?: string;
  githubApiUrl: string;
  databaseUrl?: string;
  redisUrl?: string;
  redisPrefix: string;
  dataDirectory: string;
  pollSeconds: number;
  /** Absent until the App is registered. */
  credentials?: Credentials;
  timing: Timing;
}

/** Waits that only tests and benchmarks shorten. */
export interface Timing {
  /** Before a job's second attempt; it doubles for each further one. */
  retryMs: number;
  /** How long a worker may be silent before its jobs go to another. */
  stalledMs: number;
  /** Periodic jobs do not start by themselves. */
  manualPolls?: boolean;
  github?: { timeoutMs?: number; writeGapMs?: number; backOffMs?: number };
}

export const Credentials = z.object({
  appId: z.coerce.number().int().positive(),
  slug: z.string().optional(),
  privateKey: z.string(),
  webhookSecret: z.string().min(1),
  clientId: z.string().optional(),
  clientSecret: z.string().optional(),
  apiUrl: z.string(),
  /** As it was registered. `IFFY_PUBLIC_URL` overrides it. */
  publicUrl: z.string().optional(),
});
export type Credentials = z.infer<typeof Credentials>;

const webUrl = z.url({ protocol: /^https?$/, error: "expected an http or https URL" }).transform(withoutLastSlash);

const Environment = z.object({
  APP_ID: z.string().regex(/^\d+$/, "expected the App's numeric id").optional(),
  PRIVATE_KEY: z.string().optional(),
  PRIVATE_KEY_PATH: z.string().optional(),
  WEBHOOK_SECRET: z.string().optional(),
  GITHUB_CLIENT_ID: z.string().optional(),
  GITHUB_CLIENT_SECRET: z.string().optional(),
  GITHUB_API_URL: webUrl.default("https://api.github.com"),
  HOST: z.string().default("localhost"),
  PORT: z.coerce.number("expected a port number").int().min(0).max(65535).default(3000),
  LOG_LEVEL: z.enum(["trace", "debug", "info", "warn", "error", "fatal", "silent"]).default("info"),
  DATABASE_URL: z
    .string()
    .regex(/^postgres(ql)?:\/\//, "expected a postgres:// URL")
    .optional(),
  REDIS_URL: z.url({ protocol: /^rediss?$/, error: "expected a redis:// or rediss:// URL" }).optional(),
  IFFY_REDIS_PREFIX: z.string().default("iffy"),
  IFFY_DATA_DIR: z.string().default(".iffy"),
  IFFY_PUBLIC_URL: webUrl.refine((url) => new URL(url).pathname === "/", "expected an address with no path").optional(),
  IFFY_POLL_SECONDS: z.coerce.number("expected a number of seconds").positive().default(60),
});
type Environment = z.infer<typeof Environment>;

export function readConfig(variables: Record<string, string | undefined>): Config {
  // Compose and `.env` files pass an unset variable as an empty one.
  const parsed = Environment.safeParse(Object.fromEntries(Object.entries(variables).filter(([, value]) => value)));
  if (!parsed.success) throw new Error(describeIssues(parsed.error));
  const environment = parsed.data;
  const dataDirectory = resolve(environment.IFFY_DATA_DIR);
  return {
    host: environment.HOST,
    port: environment.PORT,
    logLevel: environment.LOG_LEVEL,
    publicUrl: environment.IFFY_PUBLIC_URL,
    githubApiUrl: environment.GITHUB_API_URL,
    databaseUrl: environment.DATABASE_URL,
    redisUrl: environment.REDIS_URL,
    redisPrefix: environment.IFFY_REDIS_PREFIX,
    dataDirectory,
    pollSeconds: environment.IFFY_POLL_SECONDS,
    credentials: credentialsFrom(environment) ?? readSavedCredentials(dataDirectory),
    timing: { retryMs: 2000, stalledMs: 30_000 },
  };
}

export function credentialsPath(dataDirectory: string): string {
  return join(dataDirectory, "credentials.json");
}

/** Those that the set-up page saved. */
export function readSavedCredentials(dataDirectory: string): Credentials | undefined {
  const path = credentialsPath(dataDirectory);
  if (!existsSync(path)) return undefined;
  const text = readFileSync(path, "utf8");
  try {
    return Credentials.parse(JSON.parse(text));
  } catch (error) {
    // A syntax error's own message would quote the file.
    throw new Error(`${path} is damaged: ${error instanceof z.ZodError ? describeIssues(error) : "it is not JSON"}`);
  }
}

function credentialsFrom(environment: Environment): Credentials | undefined {
  const { APP_ID, PRIVATE_KEY, PRIVATE_KEY_PATH, WEBHOOK_SECRET } = environment;
  const key = PRIVATE_KEY ?? (PRIVATE_KEY_PATH && readKeyFile(PRIVATE_KEY_PATH));
  if (!APP_ID && !key && !WEBHOOK_SECRET) return undefined;
  if (!APP_ID || !key || !WEBHOOK_SECRET) {
    const missing = Object.entries({ APP_ID, "PRIVATE_KEY or PRIVATE_KEY_PATH": key, WEBHOOK_SECRET });
    const names = missing.filter(([, value]) => !value).map(([name]) => name);
    throw new Error(`the App's credentials are incomplete: set ${names.join(", and ")}`);
  }
  if (WEBHOOK_SECRET === "development") {
    throw new Error("WEBHOOK_SECRET is Probot's well-known default: choose another, here and in the App's settings");
  }
  return {
    appId: Number(APP_ID),
    privateKey: parsePrivateKey(key),
    webhookSecret: WEBHOOK_SECRET,
    clientId: environment.GITHUB_CLIENT_ID,
    clientSecret: environment.GITHUB_CLIENT_SECRET,
    apiUrl: environment.GITHUB_API_URL,
  };
}

function readKeyFile(path: string): string {
  try {
    return readFileSync(path, "utf8");
  } catch (error) {
    throw new Error(`PRIVATE_KEY_PATH: cannot read the file (${(error as NodeJS.ErrnoException).code})`);
  }
}

/** As in Probot: the PEM text, with real or escaped line breaks, or all of it in base64. */
function parsePrivateKey(text: string): string {
  const pem = text.includes("-----BEGIN") ? text.replaceAll("\\n", "\n") : Buffer.from(text, "base64").toString();
  try {
    return createPrivateKey(pem).export({ type: "pkcs8", format: "pem" }).toString();
  } catch {
    throw new Error("the private key is not valid: expected the .pem file from the App's settings page");
  }
}

function describeIssues(error: z.ZodError): string {
  return error.issues.map((issue) => `${issue.path.join(".")}: ${issue.message}`).join("; ");
}

function withoutLastSlash(url: string): string {
  return url.replace(/\/+$/, "");
}
