/** Cuts GitHub's published API descriptions down to what the fake serves. README.md in this folder has the command. */
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parse, print, visit } from "graphql";

const operationIds = `
  apps/get-authenticated apps/create-from-manifest apps/get-webhook-config-for-app apps/list-webhook-deliveries
  apps/redeliver-webhook-delivery apps/list-installations apps/get-installation apps/get-repo-installation
  apps/create-installation-access-token apps/list-repos-accessible-to-installation
  apps/list-installations-for-authenticated-user apps/list-installation-repos-for-authenticated-user
  users/get-authenticated repos/get repos/get-branch repos/get-content repos/download-tarball-archive
  repos/compare-commits repos/get-collaborator-permission-level git/get-ref git/get-commit git/get-tree git/get-blob
  pulls/list pulls/get pulls/list-files pulls/list-reviews pulls/create-review pulls/update-review pulls/submit-review
  pulls/delete-pending-review pulls/list-comments-for-review pulls/list-review-comments pulls/get-review-comment
  pulls/list-review-comments-for-repo pulls/update-review-comment pulls/delete-review-comment
  pulls/create-reply-for-review-comment reactions/list-for-pull-request-review-comment
  reactions/create-for-pull-request-review-comment checks/create checks/update checks/get checks/list-for-ref
  checks/list-annotations apps/delete-token`.split(/\s+/);

/** The fields kept of each type; an empty list keeps the type whole. */
const graphqlTypes: Record<string, string[]> = {
  Query: ["id", "node", "nodes", "repository"],
  Mutation: ["updatePullRequestReviewComment"],
  Node: [],
  Actor: ["login"],
  User: ["id", "databaseId", "login"],
  Bot: ["id", "databaseId", "login"],
  Repository: ["id", "isPrivate", "object"],
  GitObject: ["id", "oid"],
  Blob: ["id", "oid", "text", "isTruncated"],
  Tree: ["id", "oid"],
  Reactable: ["id", "reactions"],
  PullRequestReviewComment: "id databaseId fullDatabaseId author body outdated reactions pullRequest".split(" "),
  PullRequest: ["id", "number", "closed", "merged", "reactions"],
  Reaction: ["id", "databaseId", "content", "createdAt", "user"],
  ReactionConnection: ["nodes", "pageInfo", "totalCount"],
  ...Object.fromEntries(
    `PageInfo ReactionContent ReactionOrder ReactionOrderField OrderDirection DateTime BigInt GitObjectID
    UpdatePullRequestReviewCommentInput UpdatePullRequestReviewCommentPayload`
      .split(/\s+/)
      .map((name) => [name, []]),
  ),
};

const packages = join(process.argv[2] ?? ".", "node_modules/@octokit");
const api = JSON.parse(readFileSync(join(packages, "openapi/generated/api.github.com.json"), "utf8"));
const schemas: Record<string, unknown> = {};
const prose = new Set(["description", "title", "example", "examples", "format", "default", "discriminator"]);

function resolve(node) {
  return node?.$ref
    ? node.$ref
        .split("/")
        .slice(1)
        .reduce((parent, key) => parent[key], api)
    : node;
}

/** Drops the prose, collects the named schemas in use, and spells OpenAPI's `nullable` as JSON Schema does. */
function trim(schema) {
  if (typeof schema !== "object") return schema;
  if (schema.$ref) {
    const name = schema.$ref.split("/").at(-1);
    if (!(name in schemas)) {
      schemas[name] = null;
      schemas[name] = trim(resolve(schema));
    }
    return { $ref: `github#/schemas/${name}` };
  }
  const kept = {};
  for (const [key, value] of Object.entries<never>(schema)) {
    if (prose.has(key) || key.startsWith("x-") || key === "nullable") continue;
    if (key === "properties") kept[key] = Object.fromEntries(Object.entries(value).map(([k, v]) => [k, trim(v)]));
    else if (["oneOf", "anyOf", "allOf"].includes(key)) kept[key] = (value as unknown[]).map(trim);
    else kept[key] = ["items", "additionalProperties"].includes(key) ? trim(value) : value;
  }
  return schema.nullable ? { anyOf: [{ type: "null" }, kept] } : kept;
}

const operations = {};
for (const [path, methods] of Object.entries<object>(api.paths)) {
  for (const [method, operation] of Object.entries(methods)) {
    if (!operationIds.includes(operation.operationId)) continue;
    const schemaOf = (message) => trim(resolve(message)?.content?.["application/json"]?.schema);
    const query = (operation.parameters ?? []).map(resolve).filter((parameter) => parameter.in === "query");
    const successes = Object.entries(operation.responses).filter(([status]) => status < "400");
    operations[operation.operationId] = {
      method: method.toUpperCase(),
      path,
      query: Object.fromEntries(query.map((parameter) => [parameter.name, trim(parameter.schema)])),
      body: schemaOf(operation.requestBody),
      responses: Object.fromEntries(successes.map(([status, response]) => [status, schemaOf(response) ?? null])),
    };
  }
}
const lines = (table: object) =>
  Object.entries(table)
    .map(([k, v]) => `"${k}":${JSON.stringify(v)}`)
    .join(",\n");
writeFileSync(
  new URL("openapi.json", import.meta.url),
  `{"operations":{\n${lines(operations)}\n},"schemas":{\n${lines(schemas)}\n}}\n`,
);

const document = visit(parse(readFileSync(join(packages, "graphql-schema/schema.graphql"), "utf8")), {
  leave(node) {
    if (["StringValue", "Directive", "DirectiveDefinition"].includes(node.kind)) return null;
    if (!/TypeDefinition$/.test(node.kind) || !("name" in node)) return undefined;
    const { name, fields, interfaces } = node as { name: { value: string }; fields?; interfaces? };
    const kept = graphqlTypes[name.value];
    if (!kept) return null;
    return {
      ...node,
      fields: fields?.filter((field) => kept.length === 0 || kept.includes(field.name.value)),
      interfaces: interfaces?.filter((parent) => parent.name.value in graphqlTypes),
    };
  },
});
writeFileSync(new URL("schema.graphql", import.meta.url), `${print(document)}\n`);
