/** GitHub's GraphQL, for what REST would take one call each to do. */

import { z } from "zod";
import type { Octokit } from "./client.js";

/** What does not exist, or is hidden from the App, makes a call fail with the rest of its data attached. */
const PartialReply = z.object({
  data: z.object({}).loose(),
  errors: z.array(z.object({ type: z.literal("NOT_FOUND") })),
});

/** The data, with null for whatever is missing. Any other error fails the whole call. */
export async function graphql(octokit: Octokit, query: string, variables: Record<string, unknown>): Promise<unknown> {
  try {
    return await octokit.graphql(query, variables);
  } catch (error) {
    const partial = PartialReply.safeParse(error);
    if (partial.success) return partial.data.data;
    throw error;
  }
}

/** GitHub cuts a call off after 10 s. */
const fieldsPerCall = 50;

interface Field<Variable extends string> {
  operation: "query" | "mutation";
  /** The GraphQL type of each `$variable` in `text`. */
  types: Record<Variable, string>;
  text: string;
}

/** Asks for one field many times in a call, with each of `inputs` as its variables. The results are in their order. */
export async function graphqlEach<Variable extends string>(
  octokit: Octokit,
  { operation, types, text }: Field<Variable>,
  inputs: readonly Record<NoInfer<Variable>, unknown>[],
): Promise<unknown[]> {
  const names = Object.keys(types) as Variable[];
  const results: unknown[] = [];
  while (results.length < inputs.length) {
    const batch = inputs.slice(results.length, results.length + fieldsPerCall);
    const declared = batch.flatMap((_, index) => names.map((name) => `$${name}${index}: ${types[name]}`));
    const fields = batch.map((_, index) => `field${index}: ${text.replace(/\$\w+/g, (name) => name + index)}`);
    const variables = batch.flatMap((input, index) => names.map((name) => [name + index, input[name]] as const));
    const query = `${operation} (${declared.join()}) { ${fields.join("\n")} }`;
    const data = (await graphql(octokit, query, Object.fromEntries(variables))) as Record<string, unknown>;
    results.push(...batch.map((_, index) => data[`field${index}`]));
  }
  return results;
}
