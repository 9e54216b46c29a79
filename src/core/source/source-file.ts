/** A file's text, and what has been found in it. Each step runs when first needed, and only once. */

import type { Skipped, Span } from "../finding.js";
import type { TextRange } from "../syntax/directives.js";
import { FunctionBody } from "../syntax/function-body.js";
import { lex } from "../syntax/lex.js";
import { type Condition, locate } from "../syntax/locate.js";
import { type FunctionExtent, type Outline, outlineOf } from "../syntax/outline.js";
import type { Parser } from "../syntax/parser.js";
import { countAtMost, type Tokens } from "../syntax/tokens.js";
import { type Dialect, dialectOf } from "./dialect.js";
import { hasGeneratedBanner } from "./exclusions.js";
import { limits } from "./limits.js";

const decoder = new TextDecoder();
const languages = { c: "c", cpp: "cpp", "cpp-header": "cpp", header: "either", either: "either" } as const;

/** Bytes that are not UTF-8 become U+FFFD, which can only be in a comment or a literal. */
export function openSource(parser: Parser, path: string, bytes: Uint8Array): SourceFile | Skipped {
  const dialect = dialectOf(path);
  if (!dialect) return { path, reason: "not a C or C++ file" };
  if (bytes.length > limits.fileBytes) return { path, reason: `larger than ${limits.fileBytes / 2 ** 20} MiB` };
  // git's own test.
  if (bytes.subarray(0, 8000).includes(0))
    return { path, reason: "binary file (it holds NUL bytes, as UTF-16 text does)" };
  const text = decoder.decode(bytes);
  if (text.startsWith("version https://git-lfs.github.com/spec/")) return { path, reason: "Git LFS pointer" };
  // To git such a file is one line, so nothing in it could be given its place.
  if (/^[^\n]*?\r[^\r\n]/.test(text)) return { path, reason: "its lines end in CR alone, as on classic Mac OS" };
  return new SourceFile(parser, path, dialect, text);
}

export function isSkipped(opened: SourceFile | Skipped): opened is Skipped {
  return !(opened instanceof SourceFile);
}

export class SourceFile {
  private lexed: Tokens | undefined;
  private outlined: Outline | undefined;
  private located: Condition[] | undefined;
  private lineStarts: number[] | undefined;
  private bodyStarts: number[] | undefined;
  private functionsByName: Map<string, FunctionExtent[]> | undefined;
  private readonly bodies = new Map<FunctionExtent, FunctionBody>();

  constructor(
    readonly parser: Parser,
    readonly path: string,
    readonly dialect: Dialect,
    readonly text: string,
  ) {}

  get isHeader(): boolean {
    return this.dialect === "header" || this.dialect === "cpp-header";
  }

  get generated(): boolean {
    return hasGeneratedBanner(this.text);
  }

  get tokens(): Tokens {
    return (this.lexed ??= lex(this.text, languages[this.dialect]));
  }

  get outline(): Outline {
    return (this.outlined ??= outlineOf(this.tokens));
  }

  /** Those in macro bodies and in `#else` arms that were set aside come last, each with tokens of its own. */
  get conditions(): Condition[] {
    return (this.located ??= this.locateWithin(this.tokens, 0));
  }

  get lineCount(): number {
    const starts = this.starts();
    return starts.at(-1) === this.text.length ? starts.length - 1 : starts.length;
  }

  lineAt(offset: number): number {
    return countAtMost(this.starts(), offset);
  }

  /** Without its line break. */
  lineRange(line: number): TextRange {
    const starts = this.starts();
    const start = starts[line - 1] ?? this.text.length;
    const end = line < starts.length ? starts[line]! - 1 : this.text.length;
    return { start, end: end > start && this.text[end - 1] === "\r" ? end - 1 : end };
  }

  spanOf({ start, end }: TextRange): Span {
    const line = this.lineAt(start);
    const endLine = this.lineAt(Math.max(start, end - 1));
    return {
      line,
      column: start - this.lineRange(line).start + 1,
      endLine,
      endColumn: end - this.lineRange(endLine).start + 1,
    };
  }

  bodyOf(extent: FunctionExtent): FunctionBody {
    let body = this.bodies.get(extent);
    if (!body) this.bodies.set(extent, (body = new FunctionBody(this.parser, this.tokens, extent)));
    return body;
  }

  functionsNamed(name: string): readonly FunctionExtent[] {
    if (!this.functionsByName) {
      const byName = (this.functionsByName = new Map<string, FunctionExtent[]>());
      for (const extent of this.outline.functions)
        if (!byName.get(extent.name)?.push(extent)) byName.set(extent.name, [extent]);
    }
    return this.functionsByName.get(name) ?? [];
  }

  /** The function whose body holds one of `tokens`. */
  functionAt(token: number): FunctionExtent | undefined {
    const { functions } = this.outline;
    this.bodyStarts ??= functions.map(({ body }) => body);
    const extent = functions[countAtMost(this.bodyStarts, token) - 1];
    return extent && token <= this.tokens.partner(extent.body) ? extent : undefined;
  }

  private locateWithin(tokens: Tokens, depth: number): Condition[] {
    const { text } = this;
    const conditions = locate(tokens);
    const add = (found: Condition[]): void => found.forEach((condition) => conditions.push(condition));
    for (const define of tokens.directives.defines) {
      const mayTest =
        define.end - define.start > 8 && /\?|\b(?:if|while|for)\b/.test(text.slice(define.start, define.end));
      if (mayTest) add(locate(lex(text, tokens.language, macroBody(text, define), true)));
    }
    // Each level reads its text again, so the depth is bounded to keep the time linear.
    if (depth < 8)
      for (const aside of tokens.directives.asides)
        add(this.locateWithin(lex(text, tokens.language, aside), depth + 1));
    return conditions;
  }

  private starts(): number[] {
    if (!this.lineStarts) {
      this.lineStarts = [0];
      for (let at = this.text.indexOf("\n"); at >= 0; at = this.text.indexOf("\n", at + 1))
        this.lineStarts.push(at + 1);
    }
    return this.lineStarts;
  }
}

function macroBody(text: string, { start, end }: TextRange): TextRange {
  return { start: text[start] === "(" ? start + text.slice(start, end).indexOf(")") + 1 : start, end };
}
