/** What the standard library's functions do with pointers. None of them keeps one, or calls back. */

export type Behaviour =
  | { kind: "allocates"; initially: "blank" | "zero" | "unknown" }
  /** `clears`: it is a macro that also sets its argument to null. */
  | { kind: "frees" | "reallocates"; argument: number; clears?: boolean }
  /** `finds` returns a place in its first argument; `copies` and `fills` write there, and `copies` returns it. */
  | { kind: "reads" | "finds" | "copies" | "fills" | "exits" | "asserts" };

const table: [Behaviour, string][] = [
  [{ kind: "allocates", initially: "blank" }, "malloc aligned_alloc memalign valloc alloca strdup strndup wcsdup"],
  [{ kind: "allocates", initially: "zero" }, "calloc"],
  [{ kind: "frees", argument: 0 }, "free"],
  [{ kind: "reallocates", argument: 0 }, "realloc reallocarray"],
  [{ kind: "reads" }, "strlen strnlen strcmp strncmp strcasecmp strncasecmp strcoll memcmp strspn strcspn wcslen"],
  [{ kind: "reads" }, "printf fprintf dprintf syslog puts fputs putchar putc fputc fwrite write send perror fflush"],
  [{ kind: "reads" }, "atoi atol atoll atof abs rand getchar open access unlink close isdigit isalpha isspace"],
  [{ kind: "finds" }, "strchr strrchr strstr strcasestr strpbrk memchr memrchr"],
  [{ kind: "copies" }, "memcpy memmove memset strcpy strncpy strcat strncat"],
  [{ kind: "fills" }, "sprintf snprintf strlcpy strlcat bzero explicit_bzero"],
  [{ kind: "exits" }, "exit _exit _Exit quick_exit abort err errx longjmp siglongjmp __builtin_unreachable"],
  [{ kind: "asserts" }, "assert"],
];

const behaviours = new Map(table.flatMap(([behaviour, names]) => names.split(" ").map((name) => [name, behaviour])));

export function standardBehaviour(name: string): Behaviour | undefined {
  return behaviours.get(name);
}
