/** Random C programs that shuffle pointers. Every pointer is always valid, so any run of one is defined. */

import fc from "fast-check";

const PRELUDE = `struct node { int value; int *data; struct node *next; int *slots[2]; };
void *malloc(unsigned long); int coin(void); void meddle(int **);
int a, b, row[3], *g = &a, *v[3] = { &a, &b, &a };
struct node top = { 0, &b, &top, { &a, &b } }, *head = &top;
static struct node *make(int *d) { struct node *m = malloc(sizeof *m); m->data = m->slots[0] = m->slots[1] = d; m->next = m; return m; }
static int *pick(int *one, int *other) { return coin() ? one : other; }
static void swap(int **one, int **other) { int *t = *one; *one = *other; *other = t; }
static int *helper(int *p, int **pp, struct node *x);`;

const either = (...texts) => fc.constantFrom(...texts);
const text = (strings, ...parts) => fc.tuple(...parts).map((values) => String.raw({ raw: strings }, ...values));

/** Only `main` hands out the addresses of its locals, so none outlives its variable. */
function statements(isMain) {
  const node = either("x", "y", "head", "x->next", "y->next", ...(isMain ? ["own.next"] : []));
  const shared = fc.oneof(
    either("g", "*pp", "v[0]", "v[i]"),
    text`${node}->${either("data", "slots[1]", "slots[i & 1]")}`,
  );
  const place = fc.oneof(either("p", "q", "r"), shared);
  const address = fc.oneof(
    either("&a", "&b", "row", "row + 1", "&row[i]", isMain ? "&c" : "&a"),
    text`&${node}->value`,
  );
  const pointer = fc.oneof(place, address);
  const slot = fc.oneof(either("pp", "v + 1"), text`&${isMain ? place : shared}`);
  const test = fc.oneof(
    either("coin()", "flag", "!flag", "i < 1", "flag && coin()"),
    text`${pointer} ${either("==", "!=")} ${pointer}`,
  );
  const simple = fc.oneof(
    { weight: 5, arbitrary: text`${place} = ${pointer};` },
    { weight: 5, arbitrary: text`PROBE(${pointer}, ${pointer});` },
    { weight: 2, arbitrary: text`${node} = ${fc.oneof(node, either("&top", isMain ? "&own" : "x"))};` },
    text`PROBE(${node}, ${node});`,
    text`pp = ${slot};`,
    text`y = make(${pointer});`,
    text`*${node} = *${node};`,
    text`q = ${fc.oneof(text`pick(${pointer}, ${pointer})`, text`${test} ? ${pointer} : ${pointer}`)};`,
    text`${fc.oneof(text`swap(${slot}, ${slot})`, text`meddle(${slot})`)};`,
    isMain ? text`r = helper(${pointer}, ${slot}, ${node});` : either("swap(&g, pp);"),
    either("flag = coin();", "flag = 1;", "i = 0;", "i = 2;", "i = coin();", "if (coin()) goto out;"),
  );
  return fc.letrec((tie) => ({
    block: fc.array(tie("statement"), { minLength: 1, maxLength: 3 }).map((lines) => lines.join("\n")),
    statement: fc.oneof(
      { maxDepth: 2 },
      { weight: 24, arbitrary: simple },
      text`if (${test}) {\n${tie("block")}\n} else {\n${tie("block")}\n}`,
      text`while (coin()) {\n${tie("block")}\nif (${test}) ${either("break", "continue")};\n${tie("block")}\n}`,
      text`do {\n${tie("block")}\n} while (coin());`,
      text`switch (i) {\ncase 0:;\n${tie("block")}\ncase 1:;\n${tie("block")}\nbreak;\n}`,
    ),
  })).statement;
}

const bodyOf = (isMain, length) =>
  fc.array(statements(isMain), { minLength: length, maxLength: length }).map((lines) => lines.join("\n"));

/** Each `PROBE(one, other);` has a line to itself. */
export const programs = fc
  .tuple(bodyOf(false, 3), either("", "", "if (coin()) q = helper(r, pp, y);"), bodyOf(true, 12))
  .map(
    ([helper, recursion, main]) => `${PRELUDE}
static int *helper(int *p, int **pp, struct node *x) {
int *q = p, *r = &b, i = 0, flag = coin(); struct node *y = x;
${helper}
${recursion}
out: return q;
}
int main(void) {
int c, *p = &c, *q = &a, *r = &b, **pp = &p, i = 1, flag = coin();
struct node own = { 0, &c, &top, { &a, &c } }, *x = &own, *y = &top;
${main}
out:;
PROBE(p, q);
return 0;
}`,
  );

/** Runs the program many times, each from its first state, and prints each probe's line and outcome once. */
export function harnessOf(program) {
  return `static char seen[9999][2];
#define PROBE(one, other) seen[__LINE__][(one) == (other)] = 1
#define main program
#line 1
${program}
#undef main
int printf(const char *, ...), rand(void);
static int fuel;
int coin(void) { return fuel-- > 0 && rand() % 2; }
void meddle(int **slot) { if (coin()) g = *slot; if (coin()) *slot = v[0]; }
int main(void) {
  struct node first = top;
  for (int run = 0; run < 3000; run++) {
    fuel = 60; top = first; head = &top; g = v[0] = v[2] = &a; v[1] = &b;
    program();
  }
  for (int at = 0; at < 2 * 9999; at++) if (seen[at / 2][at % 2]) printf("%d %d\\n", at / 2, at % 2);
}
`;
}
