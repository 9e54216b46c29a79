/** What a file's name says about how to read it. A `.h` or `.C` file may be either language; its content decides. */
export type Dialect = "c" | "cpp" | "either" | "header" | "cpp-header";

const extensions: Record<Exclude<Dialect, "either">, string> = {
  c: "c",
  cpp: "cc cpp cxx c++ cp cppm ixx ino",
  header: "h",
  "cpp-header": "hh hpp hxx h++ inl ipp tcc tpp txx",
};

const dialects = new Map(
  Object.entries(extensions).flatMap(([dialect, list]) => list.split(" ").map((end) => [end, dialect as Dialect])),
);

/** Undefined for a file that is neither C nor C++. */
export function dialectOf(path: string): Dialect | undefined {
  if (path.endsWith(".C")) return "either";
  const dot = path.lastIndexOf(".");
  return dot < 0 ? undefined : dialects.get(path.slice(dot + 1).toLowerCase());
}
