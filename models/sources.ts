/** What the base model learns from. */

/** Debian 12's source packages. A model has room for 30. */
export const packages = [
  "abseil",
  "apache2",
  "bind9",
  "gcc-12",
  "glib2.0",
  "glibc",
  "inkscape",
  "libreoffice",
  "linux",
  "llvm-toolchain-14",
  "nginx",
  "openssh",
  "openssl",
  "poppler",
  "postgresql-15",
  "protobuf",
  "python3.11",
  "qtbase-opensource-src",
  "sqlite3",
  "systemd",
  "vim",
];

/** A word of a path, as in `gcc/testsuite/`, `tst-fork.c`, `cord_test.cc`, `Modules/_testcapimodule.c` and `sw/qa/`. */
const testWord =
  /(?:^|[/_.-])(?:(?:unit|self|auto|bench|smoke|conform|g|google|cpp)?test|tst[_-]|(?:regress|qa|kunit|fuzz)[/_.-]|bug-?\w*\d)/i;
/** As in `ParserTest.cpp`. */
const testSuffix = /[a-z\d]Tests?[./]/;

/** Test suites hold faults on purpose. */
export function isTestCode(path: string): boolean {
  return testWord.test(path) || testSuffix.test(path);
}
