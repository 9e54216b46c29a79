/** The App itself, its installations and deliveries, and what a signed-in user may see of them. */
import { allows, covers } from "../access.js";
import { found, link, paged, pageSize, Refusal, type Request, type Routes } from "../http.js";
import type { Installation } from "../installation.js";
import type { Role } from "../records.js";
import { appView, installationView, repositoryView, userView } from "../views.js";
import type { Delivery } from "../webhooks.js";
import { registerApp, type Registration } from "./web.js";

const roles: Role[] = ["none", "read", "triage", "write", "maintain", "admin"];
const coarseRoles = { maintain: "write", triage: "read" };
const redeliveryWindowMs = 3 * 24 * 3_600_000;

export const appRoutes: Routes = {
  "apps/get-authenticated": { access: "app", handle: ({ github }) => ({ json: appView(github) }) },
  "apps/create-from-manifest": {
    access: "anyone",
    handle({ github, params }) {
      registerApp(github, found(github.readCode<Registration>(params.code!)));
      const { privateKey, webhookSecret, clientSecret } = github.app;
      return {
        status: 201,
        json: { ...appView(github), pem: privateKey, webhook_secret: webhookSecret, client_secret: clientSecret },
      };
    },
  },
  "apps/get-webhook-config-for-app": {
    access: "app",
    handle: ({ github }) => ({
      json: { url: github.webhookUrl, content_type: "json", secret: "********", insecure_ssl: "0" },
    }),
  },
  "apps/list-webhook-deliveries": {
    access: "app",
    handle(request) {
      const { github, url } = request;
      const [cursor, status] = [url.searchParams.get("cursor"), url.searchParams.get("status")];
      const oldest = github.timestamp(github.now() - redeliveryWindowMs);
      const deliveries = github.webhooks.deliveries
        .slice(0, cursor ? Number(cursor) : undefined)
        .filter(
          (delivery) => delivery.deliveredAt >= oldest && (!status || isSuccess(delivery) === (status === "success")),
        );
      const next = deliveries.at(-pageSize(request) - 1);
      return {
        json: deliveries.slice(-pageSize(request)).reverse().map(deliveryView),
        headers: next && { link: link(request, "next", "cursor", next.number) },
        rewrite: (text) => text.replace(/"id":(\d+)/g, (_, number) => `"id":${deliveryId(number)}`),
      };
    },
  },
  "apps/redeliver-webhook-delivery": {
    access: "app",
    handle({ github: { webhooks }, params }) {
      const delivery = found(webhooks.deliveries[Number(BigInt(params.delivery_id!) - deliveryId(0)) / 2 - 1]);
      void webhooks.deliver(delivery, true);
      return { status: 202, json: {} };
    },
  },
  "apps/list-installations": {
    access: "app",
    handle: (request) => paged(request, request.github.installations, installationView),
  },
  "apps/get-installation": {
    access: "app",
    handle: (request) => ({ json: installationView(installationOf(request)) }),
  },
  "apps/get-repo-installation": {
    access: "app",
    handle: ({ repository }) => ({ json: installationView(found(repository.installation)) }),
  },
  "apps/create-installation-access-token": {
    access: "app",
    handle(request) {
      const { github, body } = request;
      const installation = installationOf(request);
      if (installation.suspendedAt) throw new Refusal(403, "This installation has been suspended");
      const { repository_ids: repositoryIds, permissions = installation.permissions } = body ?? {};
      if (repositoryIds?.some((id: number) => github.repositories.get(id)?.installation !== installation))
        throw new Refusal(422, "There is at least one repository that does not exist or is not accessible.");
      if (Object.entries<string>(permissions).some(([name, level]) => !allows(installation.permissions[name], level)))
        throw new Refusal(422, "The permissions requested are not granted to this installation.");
      const token = installation.token({ repositoryIds, permissions });
      const expires_at = github.timestamp(github.tokens.get(token)!.expiresAt);
      const repository_selection = installation.selected || repositoryIds ? "selected" : "all";
      return { status: 201, json: { token, expires_at, permissions, repository_selection } };
    },
  },
  "apps/list-repos-accessible-to-installation": {
    access: "metadata=read",
    handle(request) {
      const repositories = request.token.installation.repositories.filter((repository) =>
        covers(request.token, repository),
      );
      return paged(request, repositories, repositoryView, "repositories");
    },
  },
  "repos/get": { access: "metadata=read", handle: ({ repository }) => ({ json: repositoryView(repository) }) },
  "repos/get-collaborator-permission-level": {
    access: "metadata=read",
    handle({ github, repository, params, token }) {
      if (!covers(token, repository)) throw new Refusal(403, "Resource not accessible by integration");
      const user = github.users.get(params.username!);
      if (user?.type !== "User") throw new Refusal(404, `${params.username} is not a user`);
      const granted = repository.roleOf(user.login);
      const role = granted === "none" && !repository.private ? "read" : granted;
      return {
        json: { permission: coarseRoles[role] ?? role, role_name: role, user: { ...userView(user), role_name: role } },
      };
    },
  },
  "apps/delete-token": {
    access: "anyone",
    handle({ github, headers, params, body }) {
      const { clientId, clientSecret } = github.app;
      found(
        params.client_id === clientId && headers.authorization?.split(" ")[1] === btoa(`${clientId}:${clientSecret}`),
      );
      found(github.userTokens.delete(body.access_token));
      return { status: 204 };
    },
  },
  "users/get-authenticated": { access: "user", handle: ({ user }) => ({ json: userView(user) }) },
  "apps/list-installations-for-authenticated-user": {
    access: "user",
    handle(request) {
      const installations = request.github.installations.filter(
        (installation) => grantedIn(installation, request).length > 0,
      );
      return paged(request, installations, installationView, "installations");
    },
  },
  "apps/list-installation-repos-for-authenticated-user": {
    access: "user",
    handle(request) {
      const installation = installationOf(request);
      const repositories = grantedIn(installation, request);
      found(repositories.length > 0);
      if (installation.suspendedAt) throw new Refusal(403, "This installation has been suspended");
      return paged(
        request,
        repositories,
        (repository) => {
          const has = (role: Role) => roles.indexOf(repository.roleOf(request.user.login)) >= roles.indexOf(role);
          const permissions = {
            admin: has("admin"),
            maintain: has("maintain"),
            push: has("write"),
            triage: has("triage"),
            pull: true,
          };
          return { ...repositoryView(repository), permissions };
        },
        "repositories",
      );
    },
  },
};

function installationOf({ github, params }: Request): Installation {
  return found(github.installations.find(({ id }) => id === Number(params.installation_id)));
}

function grantedIn(installation: Installation, { user }: Request) {
  return installation.repositories.filter((repository) => repository.roleOf(user.login) !== "none");
}

/** Odd and over 2^53, so that a client that reads it as a double asks for a delivery that does not exist. */
function deliveryId(number: number | string): bigint {
  return 2n ** 53n + 1n + 2n * BigInt(number);
}

function isSuccess({ status }: Delivery): boolean {
  return status >= 200 && status < 400;
}

function deliveryView(delivery: Delivery) {
  const { number, guid, event, action, redelivery, status } = delivery;
  return {
    id: number,
    guid,
    event,
    action,
    redelivery,
    delivered_at: delivery.deliveredAt,
    duration: delivery.durationMs / 1000,
    status: isSuccess(delivery) ? "OK" : status ? `Invalid HTTP Response: ${status}` : "failed to connect to host",
    status_code: status,
    installation_id: delivery.installationId,
    repository_id: delivery.repositoryId,
  };
}
