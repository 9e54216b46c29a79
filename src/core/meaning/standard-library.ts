/** What C and POSIX declare, as far as conditions depend on it. No build means no system headers, so it is said here. */

/** Declarations by their type, with `_` for the name. Parameters are given only where a rule needs them. */
const declarations: [string, string][] = [
  ["typedef unsigned char _", "uint8_t u_int8_t u_char"],
  ["typedef signed char _", "int8_t"],
  ["typedef unsigned short _", "uint16_t u_int16_t u_short char16_t"],
  ["typedef short _", "int16_t"],
  ["typedef unsigned _", "uint32_t u_int32_t u_int char32_t"],
  ["typedef int _", "int32_t pid_t"],
  ["typedef unsigned long long _", "uint64_t u_int64_t uintmax_t"],
  ["typedef long long _", "int64_t intmax_t"],
  ["typedef unsigned long _", "size_t uintptr_t u_long"],
  ["typedef long _", "ssize_t intptr_t ptrdiff_t"],
  ["int _(const char *, const char *)", "strcmp strcasecmp strcoll stricmp _stricmp"],
  ["int _(const char *, const char *, size_t)", "strncmp strncasecmp strnicmp _strnicmp"],
  ["int _(const void *, const void *, size_t)", "memcmp bcmp"],
  ["size_t _(const char *)", "strlen"],
  ["size_t _(const char *, size_t)", "strnlen"],
  ["size_t _(const char *, const char *)", "strspn strcspn"],
  ["size_t _(void *, size_t, size_t, FILE *)", "fread fwrite"],
  ["ssize_t _(int, void *, size_t)", "read write"],
  ["ssize_t _(int, void *, size_t, int)", "recv send"],
  ["ssize_t _(int, void *, size_t, off_t)", "pread pwrite"],
  ["ssize_t _(const char *, char *, size_t)", "readlink"],
  ["char *_(const char *, int)", "strchr strrchr"],
  ["char *_(const char *, const char *)", "strstr strpbrk strcasestr strtok realpath"],
  ["char *_(const char *)", "strdup getenv"],
  ["char *_(const char *, size_t)", "strndup getcwd"],
  ["char *_(char *, int, FILE *)", "fgets"],
  ["void *_(const void *, int, size_t)", "memchr"],
  ["void *_(size_t)", "malloc"],
  ["void *_(size_t, size_t)", "calloc aligned_alloc"],
  ["void *_(void *, size_t)", "realloc"],
  ["void *_(void *, size_t, int, int, int, off_t)", "mmap"],
  ["FILE *_(const char *, const char *)", "fopen popen"],
  ["DIR *_(const char *)", "opendir"],
  ["int _(const char *, int, ...)", "open creat"],
  ["int _(int, const char *, int, ...)", "openat"],
  ["int _(int, int, int)", "socket"],
  ["int _(int, void *, socklen_t *)", "accept"],
  ["int _(int, void *, socklen_t)", "bind connect"],
  ["int _(int, int, int, void *, socklen_t)", "setsockopt"],
  ["int _(int)", "dup close fsync abs isalpha isdigit isalnum isspace isxdigit isupper islower isprint ispunct"],
  ["int _(int)", "tolower toupper"],
  ["int _(int, int)", "dup2 listen kill"],
  ["int _(char *)", "mkstemp unlink rmdir chdir atoi"],
  ["int _(const char *, int)", "access mkdir chmod"],
  ["int _(const char *, void *)", "stat lstat rename"],
  ["int _(int, void *)", "fstat"],
  ["int _(FILE *)", "fgetc getc fclose fflush feof ferror"],
  ["int _(void)", "getchar"],
  ["int _(FILE *, long, int)", "fseek"],
  ["int _(char *, size_t, const char *, ...)", "snprintf"],
  ["int _(const char *, const char *, ...)", "sscanf"],
  ["int _(int, char **, const char *)", "getopt"],
  ["double _(double)", "fabs sqrt floor ceil"],
  ["int _(void *)", "pthread_mutex_lock pthread_mutex_unlock pthread_mutex_trylock pthread_mutex_destroy"],
  ["int _(void *, void *)", "pthread_mutex_init pthread_cond_init pthread_cond_wait pthread_join"],
  ["int _(void *, void *, void *)", "pthread_cond_timedwait"],
  ["int _(void *, void *, void *, void *)", "pthread_create"],
  ["int _(void *, size_t, size_t)", "posix_memalign"],
  ["int _(int, off_t, off_t)", "posix_fallocate"],
  ["int _(int, off_t, off_t, int)", "posix_fadvise"],
];

const declarationByName = new Map(
  declarations.flatMap(([form, names]) =>
    names.split(" ").map((name) => [name, { value: `: ${form.replace(/\b_\b/, name)}` }]),
  ),
);

/** Only values that are the same on every usual target. */
const constants = new Map<string, bigint>(
  Object.entries({
    ...{ NULL: 0n, nullptr: 0n, false: 0n, true: 1n, FALSE: 0n, TRUE: 1n, EOF: -1n, O_RDONLY: 0n, PROT_NONE: 0n },
    ...{ EXIT_SUCCESS: 0n, CHAR_BIT: 8n, UCHAR_MAX: 255n, UINT8_MAX: 255n, USHRT_MAX: 65535n, UINT16_MAX: 65535n },
  }),
);

/** As a stored definition has it. */
export function standardDeclaration(name: string): { value: string } | undefined {
  return declarationByName.get(name);
}

export function standardConstant(name: string): bigint | undefined {
  return constants.get(name);
}

export function isStandardName(name: string): boolean {
  return declarationByName.has(name);
}
