/** Holds requests and answers to GitHub's OpenAPI description (spec/openapi.json). */
import { readFileSync } from "node:fs";
import { Ajv, type ValidateFunction } from "ajv";

export interface Schema {
  $ref?: string;
  type?: string;
  enum?: unknown[];
  required?: string[];
  properties?: Record<string, Schema>;
  additionalProperties?: unknown;
  items?: Schema;
  anyOf?: Schema[];
  oneOf?: Schema[];
  allOf?: Schema[];
}

export interface Operation {
  id: string;
  method: string;
  path: string;
  pattern: RegExp;
  query: Record<string, Schema>;
  body?: Schema;
  responses: Record<string, Schema | null>;
}

const spec: { operations: Record<string, Omit<Operation, "id" | "pattern">>; schemas: Record<string, Schema> } =
  JSON.parse(readFileSync(new URL("spec/openapi.json", import.meta.url), "utf8"));

const operations = Object.entries(spec.operations).map(([id, operation]): Operation => {
  const source = operation.path.replaceAll(".", "\\.").replace(/\{(\w+)\}/g, (_, name: string) => {
    if (/(?<!client)_(id|number)$/.test(name)) return `(?<${name}>\\d+)`;
    return `(?<${name}>${["ref", "path", "branch", "base", "head"].includes(name) ? ".*" : "[^/]+"})`;
  });
  return { ...operation, id, pattern: new RegExp(`^${source}$`) };
});

const ajv = new Ajv({ strict: false, validateSchema: false, inlineRefs: false, code: { optimize: false } });
ajv.addSchema({ $id: "github", schemas: spec.schemas });
const validators = new Map<Schema, ValidateFunction>();

export function isOperation(id: string): boolean {
  return id in spec.operations;
}

export function findOperation(method: string, path: string) {
  const operation = operations.find((candidate) => candidate.method === method && candidate.pattern.test(path));
  if (!operation) return undefined;
  const groups = Object.entries(operation.pattern.exec(path)!.groups ?? {});
  return { operation, params: Object.fromEntries(groups.map(([name, value]) => [name, decodeURIComponent(value)])) };
}

export function schemaProblem(schema: Schema, value: unknown): string | undefined {
  const validate = validators.get(schema) ?? validators.set(schema, ajv.compile(schema)).get(schema)!;
  return validate(value) ? undefined : ajv.errorsText(validate.errors);
}

export function requestProblem(operation: Operation, query: URLSearchParams, body: unknown): string | undefined {
  for (const [name, text] of query) {
    const schema = operation.query[name];
    const problem = schema ? schemaProblem(schema, schema.type === "integer" ? Number(text) : text) : "is unknown";
    if (problem) return `query parameter ${name}: ${problem}`;
  }
  return operation.body && schemaProblem(operation.body, body ?? {});
}

export function completeAs(name: string, value: object): object {
  return complete(spec.schemas[name]!, value) as object;
}

/**
 * Adds a blank for each required field that `value` leaves out (a repository has over forty URLs), so that routes
 * state only what has meaning. Throws on a field that GitHub does not have.
 */
export function complete(schema: Schema, value: unknown): unknown {
  if (schema.$ref) return complete(resolve(schema), value);
  if (schema.allOf) {
    const parts = schema.allOf.map((part) => resolve(resolve(part).anyOf?.at(-1) ?? part));
    const properties = Object.assign({}, ...parts.map((part) => part.properties));
    return complete({ properties, required: parts.flatMap((part) => part.required ?? []) }, value);
  }
  const choices = schema.anyOf ?? schema.oneOf;
  if (choices) return complete(choices.find((choice) => fits(resolve(choice), value)) ?? choices[0]!, value);
  if (schema.type === "array") return ((value ?? []) as unknown[]).map((item) => complete(schema.items ?? {}, item));
  if (!schema.properties || value === null) return value === undefined ? blank(schema) : value;
  const result = {};
  for (const [name, field] of Object.entries(value ?? {})) {
    if (!schema.properties[name] && !schema.additionalProperties) throw new Error(`GitHub has no field "${name}" here`);
    if (field !== undefined) result[name] = complete(schema.properties[name] ?? {}, field);
  }
  for (const name of schema.required ?? [])
    if (!(name in result)) result[name] = complete(schema.properties[name] ?? {}, undefined);
  return result;
}

function resolve(schema: Schema): Schema {
  return schema.$ref ? spec.schemas[schema.$ref.slice("github#/schemas/".length)]! : schema;
}

function fits(schema: Schema, value: unknown): boolean {
  if (value == null || schema.type === "null") return value == null && schema.type === "null";
  return (
    (schema.type === "array") === Array.isArray(value) &&
    (schema.properties?.type?.enum?.includes(value["type"]) ?? true)
  );
}

function blank(schema: Schema): unknown {
  const blanks = { string: "", integer: 0, number: 0, boolean: false, object: {} };
  return schema.enum?.[0] ?? blanks[schema.type ?? ""] ?? null;
}
