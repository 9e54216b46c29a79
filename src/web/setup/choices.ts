/** What the set-up form asks, and the manifest that follows from it. */

import { z } from "zod";
import { readManifest } from "../../github/manifest.js";
import { callbackPath, installedPath } from "../dashboard/paths.js";
import { webhookPath } from "../webhooks.js";

const Origin = z
  .string("Enter an address, such as https://example.com.")
  .transform((text) => (text.includes("://") ? text : `https://${text}`))
  .pipe(z.url({ protocol: /^https?$/, error: "Enter an http or https address, such as https://example.com." }))
  .transform((text) => new URL(text));

export const Choices = z.object({
  organisation: z
    .string()
    // People also paste `@acme`, or the address of its page.
    .transform((text) => text.replace(/^(@|https?:\/\/[^/]+\/(orgs\/|organizations\/)?)([^/]+).*/, "$3"))
    .refine(
      (name) => /^[\w-]{1,39}$/.test(name),
      "Enter the name as it is in the organisation's address: letters, digits and hyphens.",
    )
    .optional(),
  github: Origin.transform((url) => url.origin),
  publicUrl: Origin.refine(
    (url) => url.pathname === "/",
    "Enter the address without a path: iffy needs a host name or a port of its own.",
  ).transform((url) => url.origin),
});
export type Choices = z.infer<typeof Choices>;

/** GitHub refuses a manifest whose webhook it knows to be out of reach, even one that is off, and needs an address. */
export const webhookOff = { url: `https://example.com${webhookPath}`, active: false };

export function manifestFor({ organisation, publicUrl }: Choices, redirectUrl: string, hasWebhook: boolean): object {
  const manifest = readManifest();
  return {
    ...manifest,
    // A name is unique across all of GitHub and has at most 34 characters. GitHub's next page lets people change it.
    ...(organisation && { name: `iffy-${organisation}`.slice(0, 34) }),
    url: publicUrl,
    hook_attributes: hasWebhook ? { url: publicUrl + webhookPath } : webhookOff,
    redirect_url: redirectUrl,
    callback_urls: [publicUrl + callbackPath],
    setup_url: publicUrl + installedPath,
    setup_on_update: true,
  };
}
