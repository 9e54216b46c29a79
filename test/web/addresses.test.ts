import { expect, test } from "@jest/globals";
import { apiUrlOf, webUrlOf } from "../../src/github/addresses.js";
import { localPath } from "../../src/web/dashboard/paths.js";
import { obstacleIn } from "../../src/web/setup/reachability.js";

test.each([
  ["https://github.com", "https://api.github.com"],
  ["https://acme.ghe.com", "https://api.acme.ghe.com"],
  ["https://git.example.com:8443", "https://git.example.com:8443/api/v3"],
  ["https://api.example.com", "https://api.example.com/api/v3"],
])("%s has its API at %s", (web, api) => {
  expect([apiUrlOf(web), webUrlOf(api)]).toEqual([api, web]);
});

test.each([
  ["http://localhost:3000", true, true],
  ["http://iffy.localhost", true, true],
  ["http://127.1:3000", true, true],
  ["http://[::1]:3000", true, true],
  ["http://0.0.0.0:3000", true, true],
  ["http://192.168.1.20", true, false],
  ["http://172.31.0.1", true, false],
  ["http://[fd00::1]", true, false],
  ["http://buildbox:3000", true, false],
  ["https://laptop.local", true, false],
  ["http://172.32.0.1", false, false],
  ["http://[2001:db8::1]", false, false],
  ["https://local.example.com", false, false],
])("%s is out of reach of github.com: %s, and of Enterprise Server: %s", (address, fromCloud, fromServer) => {
  const from = (github: string) => obstacleIn(address, github) !== undefined;
  expect([from("https://github.com"), from("https://git.example.com")]).toEqual([fromCloud, fromServer]);
});

test("only a path on this server is followed after signing in or voting", () => {
  expect(localPath("/acme/findings?rule=a%20b#finding-1")).toBe("/acme/findings?rule=a%20b#finding-1");
  for (const path of [
    "https://example.com",
    "//example.com",
    "/\\example.com",
    "/\t/example.com",
    "/a\r\nb",
    undefined,
  ]) {
    expect(localPath(path)).toBe("/");
  }
});
