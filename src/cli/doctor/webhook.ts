/** Where GitHub sends events, and what became of the latest. */

import { webUrlOf } from "../../github/addresses.js";
import type { Octokit } from "../../github/client.js";
import { unlessMissing } from "../../github/errors.js";
import type { Credentials } from "../../jobs/config.js";
import { webhookOff } from "../../web/setup/choices.js";
import { obstacleIn } from "../../web/setup/reachability.js";
import { webhookPath } from "../../web/webhooks.js";
import { failure, ok, warning, type Check } from "./check.js";

export async function* checkWebhook(
  octokit: Octokit,
  { apiUrl, publicUrl }: Credentials,
  settingsUrl: string,
): AsyncGenerator<Check> {
  const { url, content_type } = (await unlessMissing(octokit.rest.apps.getWebhookConfigForApp()))?.data ?? {};
  const setUrl = `At ${settingsUrl}, set the webhook's URL to a public address that ends in ${webhookPath}`;
  if (!url || url === webhookOff.url) {
    yield warning("Webhook", "off, so reviews wait for iffy's next look at GitHub", `${setUrl}, and tick Active.`);
    return;
  }
  // It can hold a password for a proxy.
  const { origin, pathname } = new URL(url);
  const shown = origin + pathname;
  const obstacle = obstacleIn(url, webUrlOf(apiUrl));
  if (obstacle) yield failure("Webhook", obstacle.reason, `${setUrl}.`);
  else if (content_type !== "json") {
    yield failure("Webhook", "GitHub sends forms, not JSON", 'Set content_type to "json" with PATCH /app/hook/config.');
  } else if (publicUrl && origin !== publicUrl) {
    yield warning("Webhook", `${shown} is not at ${publicUrl}`, `${setUrl}, or correct IFFY_PUBLIC_URL.`);
  } else yield ok("Webhook", shown);
  yield await checkDeliveries(octokit, shown, settingsUrl);
}

async function checkDeliveries(octokit: Octokit, url: string, settingsUrl: string): Promise<Check> {
  const name = "Deliveries";
  const { data } = await octokit.rest.apps.listWebhookDeliveries({ per_page: 100 });
  const [latest] = data;
  if (!latest) {
    return warning(
      name,
      "none lately",
      `Push a commit and run this again. The webhook must be Active at ${settingsUrl}`,
    );
  }
  const delivered = new Set(
    data.filter(({ status_code }) => status_code >= 200 && status_code < 300).map(({ guid }) => guid),
  );
  const lost = data.filter(({ guid }) => !delivered.has(guid));
  const [last] = lost;
  if (!last) return ok(name, `all of the last ${delivered.size} arrived, the latest at ${latest.delivered_at}`);
  const count = new Set(lost.map(({ guid }) => guid)).size;
  const detail = `${count} of the last ${count + delivered.size} failed, the latest at ${last.delivered_at}: ${last.status}`;
  const fix = remedyFor(last.status_code, url, settingsUrl);
  return last === latest
    ? failure(name, detail, fix)
    : warning(name, detail, `Later ones arrived, and iffy makes up for what it missed. If it happens again: ${fix}`);
}

function remedyFor(status: number, url: string, settingsUrl: string): string {
  if (status === 400)
    return `Set the webhook's secret at ${settingsUrl} to iffy's (WEBHOOK_SECRET, or credentials.json).`;
  if (status === 401 || status === 403) return `Let GitHub through whatever guards ${url}; iffy checks each signature.`;
  if (status === 413) return "Let the proxy in front of iffy accept bodies of 25 MB.";
  if (status === 503) return "iffy could not store the event, or was down: see the checks below, and its log.";
  if (status >= 300 && status < 500) {
    return `At ${settingsUrl}, set the webhook's URL to iffy's own ${webhookPath}, with no redirect on the way.`;
  }
  return `Start iffy, and check that the tunnel or proxy at ${url} leads to it.`;
}
