/**
 * The organisation's own allocating and freeing functions and macros. A file teaches only which function each one hands
 * its work to; whether that one allocates or frees is asked when a review meets the call.
 */

import { type Behaviour, standardBehaviour } from "../aliases/library.js";
import { Key } from "../knowledge/keys.js";
import type { Knowledge } from "../knowledge/knowledge.js";
import type { Note } from "../knowledge/learn.js";
import type { SourceFile } from "../source/source-file.js";
import { type Handover, handoverInFunction, handoverInMacro, soundsLikeWrapper } from "./handovers.js";

const NONE = "-";
const deepestWrapping = 5;

export function forEachWrapper(file: SourceFile, note: Note): void {
  const { tokens, text } = file;
  const add = (name: string, handover: Handover | undefined, offset: number): void => {
    // A namesake that wraps nothing makes the name prove nothing.
    if (handover || soundsLikeWrapper(name)) note(Key.wrapper + name, handover ? spell(handover) : NONE, offset);
  };
  for (const extent of file.outline.functions) {
    const isPrivate = !file.isHeader && (tokens.is(extent.first, "static") || tokens.is(extent.first + 1, "static"));
    if (extent.owner === "" && !isPrivate)
      add(extent.name, handoverInFunction(tokens, extent), tokens.start(extent.first));
  }
  if (!file.isHeader) return;
  for (const define of tokens.directives.defines) {
    const isCallable =
      text[define.start] === "(" || (text.charCodeAt(define.start - 1) >= 97 && text[define.start + 1] !== "0");
    if (isCallable) add(text.slice(define.nameStart, define.start), handoverInMacro(tokens, define), define.nameStart);
  }
}

function spell({ how, callee, parameters }: Handover): string {
  return `${how} ${callee} ${parameters.join()}`;
}

function parse(value: string): Handover | undefined {
  const [how, callee, parameters = ""] = value.split(" ");
  return callee === undefined
    ? undefined
    : { how: how as Handover["how"], callee, parameters: parameters.split(",").map((index) => parseInt(index)) };
}

/** Widely used libraries, whose source an organisation seldom holds. */
const wellKnown = new Map<string, Behaviour>([
  ..."g_free kfree kvfree vfree av_free xmlFree sqlite3_free OPENSSL_free fclose closedir freeaddrinfo delete"
    .split(" ")
    .map((name): [string, Behaviour] => [name, { kind: "frees", argument: 0 }]),
  ..."g_realloc krealloc av_realloc sqlite3_realloc"
    .split(" ")
    .map((name): [string, Behaviour] => [name, { kind: "reallocates", argument: 0 }]),
  ..."kmalloc kzalloc kcalloc vmalloc av_malloc av_mallocz sqlite3_malloc OPENSSL_malloc"
    .split(" ")
    .map((name): [string, Behaviour] => [name, { kind: "allocates", initially: "unknown" }]),
]);

/** What the functions that one file calls do with pointers: nearest definition first. */
export class Wrappers {
  private readonly behaviours = new Map<string, Behaviour | undefined>();
  private own: Map<string, (() => Handover | undefined)[]> | undefined;

  constructor(
    private readonly file: SourceFile,
    private readonly knowledge: Knowledge,
  ) {}

  behaviourOf(name: string, depth = 0): Behaviour | undefined {
    const known = this.behaviours.get(name);
    if (known || this.behaviours.has(name) || depth > deepestWrapping) return known;
    // In C, `delete` is a name like any other.
    const isOrdinary = name === "delete" && this.file.tokens.language === "c";
    const behaviour =
      standardBehaviour(name) ?? (isOrdinary ? undefined : wellKnown.get(name)) ?? this.learnt(name, depth);
    this.behaviours.set(name, behaviour);
    return behaviour;
  }

  private learnt(name: string, depth: number): Behaviour | undefined {
    const handovers = (this.own ??= this.readOwn()).get(name)?.map((read) => read()) ?? this.stored(name);
    if (handovers.length === 0) return undefined;
    const [first, ...rest] = handovers.map((each) => each && through(each, this.behaviourOf(each.callee, depth + 1)));
    return rest.every((other) => JSON.stringify(other) === JSON.stringify(first)) ? first : undefined;
  }

  private stored(name: string): (Handover | undefined)[] {
    const tallies = this.knowledge.lookup(Key.wrapper + name);
    const here = tallies.filter(({ scope }) => scope === "repository");
    return (here.length > 0 ? here : tallies).map(({ value }) => parse(value));
  }

  private readOwn(): Map<string, (() => Handover | undefined)[]> {
    const { tokens, text, outline } = this.file;
    const own = new Map<string, (() => Handover | undefined)[]>();
    const add = (name: string, read: () => Handover | undefined): unknown =>
      own.get(name)?.push(read) ?? own.set(name, [read]);
    for (const extent of outline.functions)
      add(extent.name, () => (extent.owner ? undefined : handoverInFunction(tokens, extent)));
    for (const define of tokens.directives.defines)
      add(text.slice(define.nameStart, define.start), () => handoverInMacro(tokens, define));
    return own;
  }
}

function through({ how, parameters }: Handover, inner: Behaviour | undefined): Behaviour | undefined {
  if (!inner || how === "renames") return inner;
  const argument = "argument" in inner ? (parameters[inner.argument] ?? -1) : -1;
  if (inner.kind === "frees")
    return argument >= 0
      ? { kind: "frees", argument, clears: how === "clears" || (how === "expands" && inner.clears) || undefined }
      : undefined;
  if (how !== "returns" && how !== "expands") return undefined;
  if (inner.kind === "reallocates") return argument >= 0 ? { kind: "reallocates", argument } : undefined;
  return inner.kind === "allocates" ? { kind: "allocates", initially: "unknown" } : undefined;
}
