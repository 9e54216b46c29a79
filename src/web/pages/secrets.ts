import { createHash, randomBytes, timingSafeEqual } from "node:crypto";

export function newSecret(): string {
  return randomBytes(32).toString("base64url");
}

/** Takes the same time wherever they differ. */
export function isSecret(given: string | undefined, secret: string): boolean {
  return timingSafeEqual(Buffer.from(digest(given ?? "")), Buffer.from(digest(secret)));
}

export function digest(text: string): string {
  return createHash("sha256").update(text).digest("base64url");
}
