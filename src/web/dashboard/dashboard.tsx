/** Routes the dashboard's requests. No page runs before the visitor is known and their repositories are listed. */

import type { IncomingMessage } from "node:http";
import { statusOf } from "../../github/errors.js";
import type { Context } from "../../jobs/job.js";
import { page, readQuery, redirect, Refusal, send, type Reply } from "../pages/reply.js";
import { pathOf, type Route } from "../server.js";
import { Access } from "./access.js";
import { accountsPage, noRepositoriesPage, NoSignIn } from "./accounts.js";
import { findingPage, vote } from "./finding.js";
import { findingsPage } from "./findings.js";
import { notFound, type Visit } from "./layout.js";
import { exportHeuristics, learntPage, undo } from "./learnt.js";
import { overviewPage } from "./overview.js";
import { callbackPath, installedPath } from "./paths.js";
import { patternsPage } from "./patterns.js";
import { readOwnForm, Sessions, type Session } from "./sessions.js";

/** By method and the address after the account's name, with `#` for an id. */
const pages: Record<string, (visit: Visit) => Reply | Promise<Reply>> = {
  "GET overview": overviewPage,
  "GET findings": findingsPage,
  "GET findings/#": findingPage,
  "POST findings/#/vote": vote,
  "GET learnt": learntPage,
  "GET learnt/export": exportHeuristics,
  "POST learnt/#/undo": undo,
  "GET patterns": patternsPage,
};

export function dashboardRoute(context: Context): Route {
  const { apiUrl, clientId, clientSecret } = context.credentials;
  if (!clientId || !clientSecret) {
    return (request, response) => pathOf(request) === "/" && send(response, () => page(<NoSignIn />, 503));
  }
  const sessions = new Sessions(context, { apiUrl, clientId, clientSecret });
  const access = new Access(context);

  async function answer(request: IncomingMessage): Promise<Reply> {
    const method = request.method === "HEAD" ? "GET" : request.method;
    const target = `${method} ${pathOf(request)}`;
    if (target === "GET /login") return sessions.begin(request);
    if (target === `GET ${callbackPath}`) return sessions.finish(request);
    const session = sessions.read(request);
    if (target === `GET ${installedPath}`) {
      // Its `installation_id` can be forged, so GitHub is simply asked anew.
      if (session) access.forget(session.token);
      return redirect(session ? "/" : "/login");
    }
    if (target === "POST /logout" && session) {
      await readOwnForm(request, session);
      access.forget(session.token);
      return sessions.end(session);
    }
    if (target === "GET /" && session) return accountsPage(context, session, await access.grantsOf(session.token));

    const [, account = "", rest = ""] = /^\/([^/]+)\/(.+)/.exec(pathOf(request)) ?? [];
    const handle = pages[`${method} ${rest.replace(/\/\d{1,15}\b/, "/#")}`];
    if (!handle && !["GET /", "POST /logout"].includes(target)) throw notFound();
    if (!handle || !session) return sessions.invite(request);
    const visit = await admit(request, session, account, Number(rest.split("/")[1]));
    return visit.account.repositories.length > 0 ? handle(visit) : noRepositoriesPage(visit);
  }

  async function admit(request: IncomingMessage, session: Session, name: string, id: number): Promise<Visit> {
    const isChange = request.method === "POST";
    const fields = isChange ? await readOwnForm(request, session) : readQuery(request);
    const grants = await (isChange ? access.refresh(session.token) : access.grantsOf(session.token));
    const grant = grants.find(({ account }) => account.toLowerCase() === name.toLowerCase());
    if (!grant) throw notFound();
    return { context, session, account: await access.open(grant), url: request.url ?? "/", fields, id };
  }

  return (request, response) =>
    send(response, () =>
      answer(request).catch((error: unknown) => {
        if (error instanceof Refusal || statusOf(error) === undefined) throw error;
        if (statusOf(error) === 401) return sessions.invite(request);
        context.log.warn({ err: error }, "a page could not ask GitHub");
        throw new Refusal(502, "GitHub did not answer", "iffy asks it what you may see. Please try again in a moment.");
      }),
    );
}
