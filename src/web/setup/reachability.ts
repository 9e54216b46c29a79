/** Whether GitHub can deliver webhooks to an address. */

import { BlockList, isIP } from "node:net";
import { isCloud } from "../../github/addresses.js";

export interface Obstacle {
  /** A whole sentence. */
  reason: string;
  /** False where the fault may lie in how this server sees the address, or deliveries would arrive all the same. */
  isCertain: boolean;
}

const loopback = subnets("127.0.0.0/8", "0.0.0.0/8", "::/127");
const privateNetworks = subnets(
  ..."10.0.0.0/8 100.64.0.0/10 169.254.0.0/16 172.16.0.0/12 192.168.0.0/16 fc00::/7 fe80::/10".split(" "),
);

/** What the address itself shows, with no request made. */
export function obstacleIn(address: string, githubUrl: string): Obstacle | undefined {
  const { hostname } = new URL(address);
  if (isLoopback(address) && !isLoopback(githubUrl)) {
    return { reason: `${hostname} means “this computer”, so GitHub cannot reach it.`, isCertain: true };
  }
  const isPrivateName = !hostname.includes(":") && /^[^.]+$|\.(local|internal|lan|home\.arpa)$/.test(hostname);
  if (isCloud(githubUrl) && (isPrivateName || isIn(privateNetworks, hostname))) {
    return { reason: `${hostname} is on a private network, so GitHub cannot reach it.`, isCertain: true };
  }
  return undefined;
}

/** Asks `url` for an answer that only this server would give. */
export async function probe(url: string, expected: string): Promise<Obstacle | undefined> {
  const { origin } = new URL(url);
  const doubt = (outcome: string): Obstacle => ({ reason: `iffy called ${origin} ${outcome}.`, isCertain: false });
  try {
    // GitHub follows no redirect either.
    const response = await fetch(url, { redirect: "manual", signal: AbortSignal.timeout(5000) });
    if (!response.ok) return doubt(`and got status ${response.status} instead of its own answer`);
    return (await response.text()).trim() === expected ? undefined : doubt("and another server answered");
  } catch (error) {
    const cause = (error as { cause?: NodeJS.ErrnoException }).cause;
    return doubt(`and got no answer (${cause?.code ?? cause?.message ?? "timed out"})`);
  }
}

export function isUnencrypted(address: string): boolean {
  return address.startsWith("http:") && !isLoopback(address);
}

function isLoopback(address: string): boolean {
  const { hostname } = new URL(address);
  return /(^|\.)localhost\.?$/.test(hostname) || isIn(loopback, hostname);
}

function isIn(list: BlockList, hostname: string): boolean {
  const address = hostname.replace(/^\[|\]$/g, "");
  return isIP(address) !== 0 && list.check(address, familyOf(address));
}

function subnets(...ranges: string[]): BlockList {
  const list = new BlockList();
  for (const [network = "", bits] of ranges.map((range) => range.split("/"))) {
    list.addSubnet(network, Number(bits), familyOf(network));
  }
  return list;
}

function familyOf(address: string): "ipv4" | "ipv6" {
  return address.includes(":") ? "ipv6" : "ipv4";
}
