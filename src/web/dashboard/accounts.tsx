/** The way in: choosing an account, and what to do while there is nothing to show. */

import type { VNode } from "preact";
import { counted } from "../../core/numbers.js";
import type { Grant } from "../../github/users.js";
import type { Context } from "../../jobs/job.js";
import { Notice } from "../pages/document.js";
import { page, redirect, type Reply } from "../pages/reply.js";
import { Empty, Layout, type Visit } from "./layout.js";
import { accountPath } from "./paths.js";
import type { Session } from "./sessions.js";

export async function accountsPage({ github }: Context, session: Session, grants: Grant[]): Promise<Reply> {
  const pathOf = ({ account }: Grant): string => accountPath({ name: account }, "overview");
  if (grants.length === 1) return redirect(pathOf(grants[0]!));
  const appUrl = grants.length === 0 && (await github.app.rest.apps.getAuthenticated()).data?.html_url;
  return page(
    <Layout visit={{ session }} title="Accounts">
      <h1>Accounts</h1>
      {grants.length === 0 ? (
        <Empty title="No repositories yet">
          iffy is not installed on any repository that {session.login} has access to. Ask for access, or{" "}
          <a href={`${appUrl}/installations/new`}>install iffy</a>.
        </Empty>
      ) : (
        <ul class="card list">
          {grants.map((grant) => (
            <li>
              <h2>
                <a href={pathOf(grant)}>{grant.account}</a>
              </h2>
              <p class="meta">
                {grant.suspended ? "Suspended" : counted(grant.repositories.size, "repository", "repositories")}
              </p>
            </li>
          ))}
        </ul>
      )}
    </Layout>,
  );
}

function explainEmpty({ suspended, isArriving }: Visit["account"]): [title: string, advice: string] {
  if (suspended) {
    return [
      "iffy is suspended here",
      "An owner of the account can resume it in GitHub's settings. Nothing is lost meanwhile.",
    ];
  }
  if (isArriving) return ["Fetching the repositories", "This page reloads by itself."];
  return ["No repositories yet", "An owner of the account can add some to the installation in GitHub's settings."];
}

export function noRepositoriesPage(visit: Visit): Reply {
  const [title, advice] = explainEmpty(visit.account);
  const content = (
    <Layout visit={visit} title={title}>
      <h1 class="unseen">{visit.account.name}</h1>
      <Empty title={title}>{advice}</Empty>
    </Layout>
  );
  return page(content, 200, visit.account.isArriving ? { refresh: "2" } : {});
}

export function NoSignIn(): VNode {
  return (
    <Notice title="The dashboard is off">
      <p>
        Signing in needs the App's client id and a client secret. Set <code>GITHUB_CLIENT_ID</code> and{" "}
        <code>GITHUB_CLIENT_SECRET</code>, then start iffy again. Reviews work without them.
      </p>
    </Notice>
  );
}
