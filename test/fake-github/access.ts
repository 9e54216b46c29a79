/** Who is calling, and what they may touch. */
import { createVerify } from "node:crypto";
import { found, Refusal, type Request, type Route, type Token } from "./http.js";
import type { Repository } from "./repository.js";

/** Fills in the request's `token` or `user`. */
export function authenticate(request: Request, access: Route["access"]): void {
  if (access === "anyone") return;
  const { github } = request;
  const [scheme = "", secret = ""] = (request.headers.authorization ?? "").split(" ");
  if (access === "app") {
    if (scheme.toLowerCase() !== "bearer" || !isValidJwt(request, secret))
      throw new Refusal(401, "A JSON web token could not be decoded");
    return;
  }
  const holder = access === "user" ? github.userTokens.get(secret) : github.tokens.get(secret);
  if (!holder || holder.expiresAt <= github.now()) throw new Refusal(401, "Bad credentials");
  if ("user" in holder) request.user = holder.user;
  else if (!github.installations.includes(holder.installation)) throw new Refusal(401, "Bad credentials");
  else if (holder.installation.suspendedAt) throw new Refusal(403, "This installation has been suspended");
  else request.token = holder;
}

/** Fills in the request's `repository`. Any token reads a public repository; an unseen private one does not exist. */
export function authorise(request: Request, access: Route["access"]): void {
  const { github, params, token } = request;
  if (params.repo) request.repository = found(github.findRepository(`${params.owner}/${params.repo}`));
  if (!token) return;
  const { repository } = request;
  const [permission = "", level = ""] = access.split("=");
  const isGranted = !repository || covers(token, repository);
  found(isGranted || !repository.private);
  if (isGranted ? !allows(token.permissions[permission], level) : level === "write")
    throw new Refusal(403, "Resource not accessible by integration", {
      headers: { "x-accepted-github-permissions": access },
    });
  if (level === "write" && repository?.archived) throw new Refusal(403, "Repository was archived so is read-only.");
}

export function covers(token: Token, repository: Repository): boolean {
  return repository.installation === token.installation && (token.repositoryIds?.includes(repository.id) ?? true);
}

export function allows(granted: string | undefined, needed: string): boolean {
  return granted === "write" || granted === needed;
}

/** Checked against the real clock, which is the only one that the App has. */
function isValidJwt({ github }: Request, jwt: string): boolean {
  const [header = "", claims = "", signature = ""] = jwt.split(".");
  if (!createVerify("RSA-SHA256").update(`${header}.${claims}`).verify(github.app.publicKey, signature, "base64url"))
    return false;
  const { iss, iat, exp } = JSON.parse(Buffer.from(claims, "base64url").toString());
  const now = Date.now() / 1000;
  return (
    [String(github.app.id), github.app.clientId].includes(String(iss)) && iat <= now && exp > now && exp <= now + 600
  );
}
