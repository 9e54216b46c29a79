/** `app.yml`, and registering an App from it. */

import { randomBytes } from "node:crypto";
import { readFileSync } from "node:fs";
import { parse } from "yaml";
import { z } from "zod";
import { packagePath } from "../runtime/package.js";
import { connectAs } from "./users.js";

const Manifest = z.looseObject({
  default_permissions: z.record(z.string(), z.enum(["read", "write"])),
  default_events: z.array(z.string()),
});
export type Manifest = z.infer<typeof Manifest>;

export function readManifest(): Manifest {
  return Manifest.parse(parse(readFileSync(packagePath("app.yml"), "utf8")));
}

/** The page to which a browser posts the manifest. Without an organisation, the App belongs to whoever does so. */
export function registrationUrl(webUrl: string, organisation: string | undefined, state: string): string {
  return `${webUrl}${organisation ? `/organizations/${organisation}` : ""}/settings/apps/new?state=${state}`;
}

export interface RegisteredApp {
  appId: number;
  slug?: string;
  privateKey: string;
  webhookSecret: string;
  clientId: string;
  clientSecret: string;
}

/** GitHub tells an App's secrets only this once. */
export async function finishRegistration(apiUrl: string, code: string): Promise<RegisteredApp & { pageUrl: string }> {
  const { data } = await connectAs(apiUrl).rest.apps.createFromManifest({ code });
  return {
    appId: data.id,
    slug: data.slug,
    privateKey: data.pem,
    // An App whose webhook is off may get none, and an empty one would let anybody sign deliveries.
    webhookSecret: data.webhook_secret ?? randomBytes(20).toString("hex"),
    clientId: data.client_id,
    clientSecret: data.client_secret,
    pageUrl: data.html_url,
  };
}
