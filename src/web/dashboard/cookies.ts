/** Cookies that only this App's servers can read or make, so sessions need no table and no token is stored. */

import { createCipheriv, createDecipheriv, hkdfSync, randomBytes } from "node:crypto";
import type { IncomingMessage } from "node:http";

const ivBytes = 12;
const tagBytes = 16;

export class SealedCookie<Value> {
  private readonly name: string;
  private readonly attributes: string;
  private readonly key: Buffer;

  constructor(
    name: string,
    private readonly lifetimeSeconds: number,
    private readonly keeper: { secret: string; isHttps: boolean; now(): Date },
  ) {
    // The prefix stops a sibling domain, such as another tunnel of the same provider, from planting one.
    this.name = keeper.isHttps ? `__Host-${name}` : name;
    this.attributes = `Path=/; HttpOnly; SameSite=Lax${keeper.isHttps ? "; Secure" : ""}`;
    this.key = Buffer.from(hkdfSync("sha256", keeper.secret, "", `${name} v1`, 32));
  }

  /** The `Set-Cookie` header. */
  set(value: Value): string {
    const iv = randomBytes(ivBytes);
    const cipher = createCipheriv("aes-256-gcm", this.key, iv);
    const text = JSON.stringify({ value, expiresAt: this.keeper.now().getTime() + this.lifetimeSeconds * 1000 });
    const sealed = Buffer.concat([iv, cipher.update(text), cipher.final(), cipher.getAuthTag()]);
    return `${this.name}=${sealed.toString("base64url")}; Max-Age=${this.lifetimeSeconds}; ${this.attributes}`;
  }

  clear(): string {
    return `${this.name}=; Max-Age=0; ${this.attributes}`;
  }

  /** Undefined if it is absent, altered or too old. */
  read({ headers }: IncomingMessage): Value | undefined {
    const pair = headers.cookie?.split(/; */).find((each) => each.startsWith(`${this.name}=`));
    if (!pair) return undefined;
    const sealed = Buffer.from(pair.slice(this.name.length + 1), "base64url");
    try {
      const decipher = createDecipheriv("aes-256-gcm", this.key, sealed.subarray(0, ivBytes), {
        authTagLength: tagBytes,
      });
      decipher.setAuthTag(sealed.subarray(-tagBytes));
      const text = Buffer.concat([decipher.update(sealed.subarray(ivBytes, -tagBytes)), decipher.final()]).toString();
      const { value, expiresAt } = JSON.parse(text) as { value: Value; expiresAt: number };
      return expiresAt > this.keeper.now().getTime() ? value : undefined;
    } catch {
      return undefined;
    }
  }
}
