/** Pairs of versions of `f`, written as `versionsOf` reads them. */

export const equivalentAtSight = [
  "int f(int a, int b) { «if (a < b) return 1; else return 2;|if (a >= b) return 2; return 1;» }",
  "int f(int a, int b) { if («!(a && b)¦!a || !b») return g(a); return 0; }",
  "void f(int a, int b) { «if (a && b > 3) g();|if (a) { if (b >= 4) g(); }» }",
  "int f(unsigned n) { return «n > 0|n != 0»; }",
  "int f(int «a|count») { return «a * 2|count << 1»; }",
  "int f(int a) { «switch (a) { case 1: case 2: return 5; default: return 0; }¦return a == 1 || a == 2 ? 5 : 0;» }",
  "int f(int *p) { «if (!p) goto out; *p = 1; out:|if (p != NULL) p[0] = 1;» return 0; }",
  "struct s { int a, b; }; void f(struct s *p) { «p->a = 1; p->b = 2;|p->b = 2; p->a = 1;» }",
  "«|static int twice(int x) { return x + x; }» int f(int a) { return «a + a|twice(a)»; }",
  "#define MAX(a, b) ((a) > (b) ? (a) : (b))\nint f(int x, int y) { return «MAX(x, y)|y < x ? x : y»; }",
  "int f(int *a, int n) { int s = 0; «for (int i = 0; i < n; i++) s += a[i];|int i = 0; while (n > i) { s = a[i] + s; ++i; }» return s; }",
  "int f(int n) { «if (n <= 1) return 1; return n * f(n - 1);|return n > 1 ? f(n - 1) * n : 1;» }",
  "int f(void) { «int s = 0; for (int i = 1; i <= 100; i++) s += i; return s;|return 5050;» }",
  "double f(double x) { return «x / 2|x * 0.5»; }",
  "long f(long x) { return «__builtin_expect(x, 0)|x»; }",
  "void f(char *p) { «if (p) free(p);|free(p);» }",
  "class A { int n; int f(); }; int A::f() { return «n == 0|!this->n»; }",
];

export const equivalentBySolver = [
  "unsigned f(unsigned x) { return «x % 8|x & 7»; }",
  "int f(int c) { return «c >= '0' && c <= '9'|(unsigned)c - '0' < 10»; }",
  "int f(int a, int b) { return «a > b ? a : b|a >= b ? a : b»; }",
  "int f(unsigned x) { return «(x & 1) || (x & 4)¦(x & 5) != 0»; }",
  "int f(int n) { if (n < 0) return -1; return «n > 0|n != 0»; }",
  "int f(double x) { return «x < 1 && x < 2|x < 1»; }",
];

/** Each can be compiled and run, and returns or stores a number. */
export const different = [
  "int f(int len) { if («len > 0|len >= 0») return 1; return 0; }",
  "int f(int a, unsigned b) { return «a < b|a < (int)b»; }",
  "int f(int x) { return «x / 2|x >> 1»; }",
  "int f(int x) { return «x % 2 == 1|(x & 1) == 1»; }",
  "int f(int x) { «char|unsigned char» c = x; return c; }",
  "int f(unsigned char a, unsigned char b) { return «a + b|(unsigned char)(a + b)» > 200; }",
  "unsigned f(unsigned a, unsigned b) { return «(a + b) / 2|a / 2 + b / 2 + (a & b & 1)»; }",
  "long f(unsigned a) { return «a * 16|a * 16L»; }",
  "int f(unsigned x) { return «x * 2654435761u == 12345|0»; }",
  "int f(long long x) { return «x > 9007199254740992|x > 9007199254740993»; }",
  "int f(double a, double b) { return «!(a < b)|a >= b»; }",
  "double f(double a, double b, double c) { return «(a + b) + c|a + (b + c)»; }",
  "double f(double x) { return «x + 0.0|x»; }",
  "int f(float x) { return x > «0.1|0.1f»; }",
  "int f(int x) { _Bool b = x; return «b|x & 1»; }",
  "int f(int a, int b) { return «a && b++|a & b++», b; }",
  "int total; void f(int n) { if (n «>|>=» 10) total += n; }",
  "void f(int *a, int *b) { «*a = 1; *b = 2;|*b = 2; *a = 1;» }",
  "struct s { int n; unsigned bits : 3; }; int f(struct s *p) { p->bits = p->n; return «p->bits|p->n»; }",
  "int f(int *a, int n) { int s = 0; for (int i = «0|1»; i < n; i++) s += a[i]; return s; }",
  "int f(int n) { int s = 0; for (int i = 0; i < n; i++) s += «1|i != 20»; return s; }",
  "int f(int a) { int r = 0; switch (a) { case 1: r++; «break;|» case 2: r += 2; } return r; }",
  "int f(int n) { return n < 2 ? «n|1» : f(n - 1) + f(n - 2); }",
  "static int limit(void) { return «10|11»; } int f(int n) { return n < limit(); }",
  "#define TWICE(x) «((x) * 2)|(x * 2)»\nint f(int n) { return TWICE(n + 1); }",
  "static const int t[] = {1, 2, «3|4»}; int f(unsigned i) { return i < 3 ? t[i] : 0; }",
];

export const unknown: [pair: string, reason: RegExp][] = [
  ["int f(int x) { return «x + 1 > x|1»; }", /undefined behaviour/],
  ["int f(int a, int b) { return «b && a / b|a / b && b»; }", /undefined behaviour/],
  ["int f(int *p) { return «p && *p|*p != 0»; }", /undefined behaviour/],
  ["unsigned f(unsigned n) { return «n < 32 ? 1u << n : 0|1u << n»; }", /undefined behaviour|not known/],
  ["int g(void); int f(void) { return g() «< 0|!= 0»; }", /not known/],
  ["int f(int x) { return «g(x)|h(x)»; }", /not known/],
  ["int f(int x) { return «g(x) + g(x)|2 * g(x)»; }", /not known/],
  ["int n; int f(void) { «int m = n; g(); return m;|g(); return n;» }", /not known/],
  ["int f(count_t n) { return «n > 0|n != 0»; }", /not known/],
  ["int f(int x) { return x == «LIMIT|8»; }", /not known/],
  ["int f(int x) { int y; if (x) y = 1; return «y|1»; }", /not known/],
  ["int f(int n) { int s = 0; for (int i = 0; i < n; i++) s += «1|i != 5000»; return s; }", /up to \d+ iterations/],
  ["int f(int n) { «int s = 0; while (n-- > 0) s++; return s;|return n > 0 ? n : 0;» }", /up to \d+ iterations/],
  ["int f(int n) { again: if (n «> 9|>= 10») { n -= 10; goto again; } return n; }", /backwards/],
  ["#define N 1 + 2\nint f(int n) { return «N * n|n * N»; }", /lacks parentheses/],
  ["static int n = «0|1»; int f(void) { return n++; }", /not known/],
  ["int f(«int|long» n) { return n > 0; }", /different types/],
  ["void f(void) { «g_autofree|» char *text = g(); }", /cleanup function/],
  ["void f(void) { int fd «__attribute__((cleanup(g)))|» = 1; }", /cleanup function/],
];

const structs = "struct a { int x; }; struct b { long x, y; };";

/** These differ when compiled, for a cause that the terms of plain C leave out. */
export const neverEquivalent = [
  "std::string f(std::string a, std::string b) { return «a + b|b + a»; }",
  "class Matrix; Matrix f(Matrix a, Matrix b) { return «a * b|b * a»; }",
  "int n; int f(int x) { auto y = x; switch («n = 1; |»y) { case 1: return 2; } return 0; }",
  `${structs} void *f(void *p) { return (struct «a|b» *)p + 1; }`,
  `${structs} char *f(struct a *p) { return «(char *)(p + 1)|(char *)p + 1024»; }`,
  "long f(long x) { return «__builtin_expect(x, 0)|!!x»; }",
  "class A { virtual int g(); int f(); }; int A::g() { return 1; } int A::f() { return «g()|1»; }",
  "class A : B { int g() override { return 1; } int f() { return «g()|1»; } };",
  "class A; int a, b; int &f() { a = b; return «a|b»; }",
  "class A; void f(int x) { A made(«x|x + 1»); }",
  "class A; void f(int *p) { «delete|delete[]» p; }",
  "void f(char c) { std::cout << «c|(int)c»; }",
  "void f(char c) { log::write(«c|(int)c»); }",
  "int f(void) { char path[«PATH_MAX|NAME_MAX»]; return sizeof path; }",
  "int f(int x) { { «extern int x;|» return x; } }",
  "void f(void) { volatile int n = 0; «n = 1;|» }",
  "long double f(long double x) { return «x + 0|x - 0»; }",
];

/** These do the same when compiled. */
export const neverDifferent = [
  `${structs} void *f(struct a *p) { return «p + 1|(char *)p + 4»; }`,
  `${structs} struct a *f(struct a *p) { return «p + 1|(struct a *)((char *)p + 4)»; }`,
  `${structs} long f(struct a *p) { return «(char *)(p + 1) - (char *)p|4»; }`,
  `${structs} long f(struct a *p, struct a *q) { return «(char *)p - (char *)q|(p - q) * 4»; }`,
  "class A; static int &at(int *p) { return *p; } void f(int *p) { «at(p)|*p» = 1; }",
  'void f(void) { printf(«"a\\0b"|"a"»); }',
];
