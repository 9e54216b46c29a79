/** GitHub's log of the webhooks that it tried to deliver. It never tries again unless asked. */

import type { GitHub } from "./client.js";

export interface LostDelivery {
  /** Too large for a number. */
  id: string;
  event: string;
  action: string | null;
  installationId: number | null;
  repositoryId: number | null;
  attempts: number;
}

/** Past this, only what can be seen from the repositories' state is recovered. */
const mostPages = 50;

/** The events since then that never arrived, oldest first. */
export async function listLostDeliveries({ app }: GitHub, since: Date): Promise<LostDelivery[]> {
  let pages = 0;
  // GitHub's own filter for failures takes codes 400 to 599, and so could leave out those that got no answer.
  const attempts = await app.paginate(app.rest.apps.listWebhookDeliveries, { per_page: 100 }, ({ data }, stop) => {
    const recent = data.filter((attempt) => new Date(attempt.delivered_at) >= since);
    if (recent.length < data.length || ++pages === mostPages) stop();
    return recent;
  });
  const arrived = new Set(
    attempts.filter(({ status_code: code }) => code >= 200 && code < 300).map(({ guid }) => guid),
  );
  const lost = new Map<string, LostDelivery>();
  for (const { id, guid, event, action, installation_id, repository_id } of attempts.reverse()) {
    if (arrived.has(guid)) continue;
    lost.set(guid, {
      id: String(id),
      event,
      action,
      installationId: installation_id,
      repositoryId: repository_id,
      attempts: (lost.get(guid)?.attempts ?? 0) + 1,
    });
  }
  return [...lost.values()];
}

export async function redeliver({ app }: GitHub, { id }: LostDelivery): Promise<void> {
  await app.request(`POST /app/hook/deliveries/${id}/attempts`);
}
