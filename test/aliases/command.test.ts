import { expect, test } from "@jest/globals";
import { Sandbox } from "../cli/sandbox.js";

const LIST = `#include <node.h>

void link(struct node *head, struct node *other) {
  struct node *last = head;
  last->next = other;
  done();
}
`;
const sandbox = new Sandbox({ "list.c": LIST, "include/node.h": "struct node { struct node *next, *previous; };\n" });

test("prints the verdict in words, or as JSON", () => {
  expect(sandbox.iffy("alias list.c:6 head->next other")).toEqual({
    status: 0,
    stdout: "must: head->next and other always hold the same address before line 6\n",
    stderr: "",
  });
  expect(sandbox.json("alias list.c:5 head->next other")).toEqual({ verdict: "may" });
});

test("reads types from the headers that it is pointed to", () => {
  expect(sandbox.json("alias list.c:6 &head->next &last->previous -I include")).toEqual({ verdict: "no" });
});

test("check and explain report a fault in a statement that is no condition", () => {
  const project = new Sandbox({ "a.c": "void f(char *p) {\n  char *q = p;\n  free(p);\n  free(q);\n}\n" });
  expect(project.places("check")).toEqual(["a.c:4"]);
  expect(project.iffy("explain a.c:4").stdout).toContain("double-free");
});

test.each([
  ["list.c:1 head last", "line 1 is not in a function"],
  ["list.c:90 head last", "list.c has only 7 lines"],
  ["list.c:6 head tail", 'nothing named "tail"'],
  ["list.c:6 head-> last", '"head->" is not an expression'],
  ["gone.c:6 head last", "gone.c"],
])("alias %s is an error", (rest, message) => {
  expect(sandbox.iffy(`alias ${rest}`)).toEqual({ status: 2, stdout: "", stderr: expect.stringContaining(message) });
});
