/** The style sheet and the icon. Their addresses change with their contents, so browsers keep them for good. */

import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { packagePath } from "../../runtime/package.js";
import { pathOf, type Route } from "../server.js";

interface Asset {
  path: string;
  type: string;
  body: string;
}

export const styleSheet = load("text/css", "css", "base.css", "dashboard.css", "charts.css", "code.css");
export const icon = load("image/svg+xml", "svg", "icon.svg");

export const assetRoute: Route = (request, response) => {
  const asset = [styleSheet, icon].find(({ path }) => path === pathOf(request));
  if (!asset) return false;
  const headers = { "content-type": `${asset.type}; charset=utf-8`, "cache-control": "max-age=31536000, immutable" };
  response.writeHead(200, headers).end(asset.body);
  return true;
};

function load(type: string, extension: string, ...names: string[]): Asset {
  const body = names.map((name) => readFileSync(packagePath("assets", name), "utf8")).join("\n");
  return { path: `/iffy.${createHash("sha256").update(body).digest("hex").slice(0, 10)}.${extension}`, type, body };
}
