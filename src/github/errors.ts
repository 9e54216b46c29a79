/** Tells GitHub's failures apart. Both a rate limit and a missing permission can arrive as a 403. */

import { z } from "zod";

/** Nothing was done; the same call may be made again after `retryAfterMs`. */
export class RateLimitError extends Error {
  override readonly name = "RateLimitError";

  constructor(readonly retryAfterMs: number) {
    super(`GitHub's rate limit was reached; it allows calls again in ${Math.ceil(retryAfterMs / 1000)} s`);
  }
}

export type Headers = Record<string, string | number | undefined>;

const RequestFailure = z.object({
  status: z.number(),
  message: z.string(),
  response: z.object({ headers: z.custom<Headers>() }).optional(),
});

/** The status of a failed call. Octokit reports a time-out or a lost connection as 500. */
export function statusOf(error: unknown): number | undefined {
  return RequestFailure.safeParse(error).data?.status;
}

/** The App lacks a permission, or its installation is suspended. Trying again does not help. */
export function isPermissionError(error: unknown): boolean {
  // The client has already turned every 403 that means "slow down" into a RateLimitError.
  return statusOf(error) === 403;
}

/** Undefined for what does not exist, or is hidden from the App, or lies in an empty repository (409). */
export async function unlessMissing<Result>(call: Promise<Result>): Promise<Result | undefined> {
  try {
    return await call;
  } catch (error) {
    if (statusOf(error) === 404 || statusOf(error) === 409) return undefined;
    throw error;
  }
}

/** The reply's headers if the call failed on a primary or a secondary rate limit. */
export function rateLimitHeadersOf(error: unknown): Headers | undefined {
  const failure = RequestFailure.safeParse(error).data;
  if (!failure?.response || (failure.status !== 403 && failure.status !== 429)) return undefined;
  const { headers } = failure.response;
  const isLimit =
    failure.status === 429 ||
    headers["retry-after"] !== undefined ||
    headers["x-ratelimit-remaining"] === "0" ||
    /rate limit/i.test(failure.message);
  return isLimit ? headers : undefined;
}

const GraphqlFailure = z.object({ errors: z.array(z.object({ type: z.string().optional() })) });

/** GraphQL reports its primary limit, and what REST would answer with 403, in the body of a 200. */
export function graphqlErrorTypes(body: unknown): (string | undefined)[] {
  return GraphqlFailure.safeParse(body).data?.errors.map(({ type }) => type) ?? [];
}
