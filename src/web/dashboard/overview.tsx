import { page, type Reply } from "../pages/reply.js";
import { Layout, type Visit } from "./layout.js";

export function overviewPage(visit: Visit): Reply {
  return page(
    <Layout visit={visit} tab="overview" title="Overview">
      <h1>Overview</h1>
      <ul>
        {visit.account.repositories.map(({ name }) => (
          <li>{name}</li>
        ))}
      </ul>
    </Layout>,
  );
}
