/** JSON logs that hold no secrets and no source. */

import { pino, type DestinationStream, type Logger } from "pino";

export function createLog(level: string, destination?: DestinationStream): Logger {
  return pino({ level, serializers: { err: describeError, error: describeError } }, destination);
}

/** Only these fields, because libraries hang requests, payloads and rows on their errors. */
function describeError(error: unknown): object {
  if (typeof error !== "object" || error === null) return { message: String(error) };
  const { name, message, code, status, stack } = error as Error & { code?: unknown; status?: unknown };
  const frames = stack?.split("\n").filter((line) => line.startsWith("    at "));
  return { type: name, message, code, status, stack: frames?.join("\n") };
}
