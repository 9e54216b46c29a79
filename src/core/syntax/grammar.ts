/** tree-sitter, asked once for each distinct shape. None of its nodes leaves this file. */

import type { Parser as TreeSitter, TreeCursor } from "web-tree-sitter";
import { pieceWidth, spellShape } from "./shape.js";

/** A node of a shape's tree, over the pieces `first` to `last`. */
export interface Skeleton {
  type: (typeof nodeTypes)[keyof typeof nodeTypes] | "other";
  first: number;
  last: number;
  children: Skeleton[];
}

/** tree-sitter's names for the nodes that are told apart. */
const nodeTypes = {
  binary_expression: "binary",
  comma_expression: "binary",
  assignment_expression: "assignment",
  conditional_expression: "conditional",
  field_expression: "field",
  update_expression: "update",
  pointer_declarator: "pointer",
  array_declarator: "array",
  function_declarator: "function",
} as const;

/** A shape takes about 1 kB, and the Linux kernel has a few thousand. */
const mostCachedShapes = 60_000;

export class Grammar {
  private readonly skeletons = new Map<string, Skeleton | undefined>();

  /** The parser is set to the C grammar. */
  constructor(private readonly treeSitter: TreeSitter) {}

  /** Undefined for a shape that is no expression. */
  expression(key: string): Skeleton | undefined {
    return this.skeletons.get(key) ?? this.parse(key, "if( ", spellShape, ");");
  }

  /** The key is a declarator as written, with `a` for the name and empty brackets: `(*a[])()`. */
  declarator(key: string): Skeleton | undefined {
    const spell = (pieces: string): string => pieces.replace(/./g, (piece) => piece.padEnd(pieceWidth));
    return this.skeletons.get(` ${key}`) ?? this.parse(` ${key}`, "int ", (spaced) => spell(spaced.slice(1)), ";");
  }

  private parse(key: string, opening: string, spell: (key: string) => string, closing: string): Skeleton | undefined {
    if (this.skeletons.has(key)) return undefined;
    if (this.skeletons.size >= mostCachedShapes) this.skeletons.clear();
    const spelling = spell(key);
    const tree = this.treeSitter.parse(opening + spelling + closing)!;
    const cursor = tree.walk();
    try {
      const skeleton = tree.rootNode.hasError
        ? undefined
        : descendTo(cursor, opening.length, spelling.trimEnd().length);
      this.skeletons.set(key, skeleton);
      return skeleton;
    } finally {
      cursor.delete();
      tree.delete();
    }
  }
}

/** The outermost node that starts where the shape does, if it spans the whole shape. */
function descendTo(cursor: TreeCursor, start: number, length: number): Skeleton | undefined {
  while (cursor.startIndex < start) {
    if (!(cursor.endIndex > start ? cursor.gotoFirstChild() : cursor.gotoNextSibling())) return undefined;
  }
  return cursor.endIndex === start + length ? copy(cursor, start) : undefined;
}

const leaves = new Set(["number_literal", "identifier", "parameter_list", "field_identifier"]);

function copy(cursor: TreeCursor, origin: number): Skeleton {
  const { nodeType } = cursor;
  const skeleton: Skeleton = {
    type: nodeTypes[nodeType as keyof typeof nodeTypes] ?? "other",
    first: Math.floor((cursor.startIndex - origin) / pieceWidth),
    last: Math.floor((cursor.endIndex - 1 - origin) / pieceWidth),
    children: [],
  };
  if (!leaves.has(nodeType) && cursor.gotoFirstChild()) {
    do if (cursor.nodeIsNamed) skeleton.children.push(copy(cursor, origin));
    while (cursor.gotoNextSibling());
    cursor.gotoParent();
  }
  return skeleton;
}
