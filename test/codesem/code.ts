import { SourceFile } from "../../src/core/source/source-file.js";
import { loadParser } from "../../src/runtime/parser.js";

const parser = await loadParser();

export function fileOf(text: string) {
  return new SourceFile(parser, "f.c", "c", text);
}

export function bodyOf(text: string) {
  const file = fileOf(text);
  return file.bodyOf(file.outline.functions[0]!);
}
