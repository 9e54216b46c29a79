import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { Language, Parser as TreeSitter } from "web-tree-sitter";
import { Parser } from "../core/syntax/parser.js";

let loading: Promise<Parser> | undefined;

/** One parser for each thread, so that all its work shares the cache of shapes. */
export function loadParser(): Promise<Parser> {
  return (loading ??= createParser());
}

async function createParser(): Promise<Parser> {
  const grammarPath = createRequire(import.meta.url).resolve("tree-sitter-wasms/out/tree-sitter-c.wasm");
  const [grammar] = await Promise.all([readFile(grammarPath), TreeSitter.init()]);
  return new Parser(new TreeSitter().setLanguage(await Language.load(grammar)));
}
