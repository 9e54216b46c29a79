/** A project opened for reading: its settings, the files that teach and get findings, and their bytes. */

import { lstatSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setFlagsFromString } from "node:v8";
import type { Skipped } from "../../core/finding.js";
import { defaultSettings, type Settings } from "../../core/settings.js";
import { dialectOf } from "../../core/source/dialect.js";
import { createExclusions } from "../../core/source/exclusions.js";
import { limits } from "../../core/source/limits.js";
import { loadParser } from "../../runtime/parser.js";
import type { FileBytes } from "../../runtime/tasks.js";
import { describeError } from "../errors.js";
import { readUnstagedFromIndex } from "./changes.js";
import { isAttributeFile, type ListOptions, listProject } from "./listing.js";
import { displayPath, type Project, targetOf } from "./project.js";

export interface Workspace extends Project {
  settings: Settings;
  /** Sorted, without those that their path excludes. */
  sources: string[];
  /** Grows as files are read. */
  skipped: Skipped[];
  /** Files that were left out on purpose, with the reason, such as "vendored". */
  excluded: Map<string, string>;
  /** Why a file is left out. What the command line names never is. */
  exclusionOf(path: string, hasGeneratedBanner?: boolean): string | undefined;
  /** Tells whether a file is left out, and records it if so. */
  exclude(path: string, hasGeneratedBanner?: boolean): boolean;
  /** Undefined for a file that is gone, or that has been added to `skipped`. */
  read(path: string): FileBytes | undefined;
}

const SETTINGS_PATH = ".github/iffy.yml";

export async function openWorkspace(project: Project, options: ListOptions = {}): Promise<Workspace> {
  const [listing, staged] = await Promise.all([
    listProject(project, options),
    options.staged ? readUnstagedFromIndex(project.root, isRead) : undefined,
    loadEngine(),
  ]);
  const { skipped } = listing;
  const excluded = new Map<string, string>();

  function read(path: string): FileBytes | undefined {
    const content = staged?.get(path) ?? readFile(join(project.root, path));
    if (typeof content !== "string") return content && { path, bytes: content };
    skipped.push({ path, reason: content });
    return undefined;
  }

  function readText(path: string): string {
    return new TextDecoder().decode(read(path)?.bytes);
  }

  const settings = await settingsOf(project, project.kind === "loose" ? "" : readText(SETTINGS_PATH));
  const gitattributes = new Map(listing.attributeFiles.map((path) => [path, readText(path)]));
  const exclusions = createExclusions({ gitattributes, ignore: settings.ignore });

  function exclusionOf(path: string, hasGeneratedBanner = false): string | undefined {
    const reason = exclusions(path, hasGeneratedBanner);
    const target = reason === undefined ? undefined : targetOf(project, path);
    // A folder is excluded as a whole if any file in it would be.
    const isNamed = target?.path && (!target.isFolder || exclusions(`${target.path}/any.c`) === reason);
    return isNamed ? undefined : reason;
  }

  function exclude(path: string, hasGeneratedBanner = false): boolean {
    const reason = exclusionOf(path, hasGeneratedBanner);
    if (reason !== undefined) excluded.set(path, reason);
    return reason !== undefined;
  }

  const sources = listing.sources.filter((path) => !exclude(path));
  return { ...project, settings, sources, skipped, excluded, exclusionOf, exclude, read };
}

function isRead(path: string): boolean {
  return dialectOf(path) !== undefined || path === SETTINGS_PATH || isAttributeFile(path);
}

/** While git lists the files. */
async function loadEngine(): Promise<void> {
  // By default V8 spends half of a run of some seconds on compiling: it inlines the same helpers everywhere, and
  // optimises tree-sitter, which is asked too little to repay that.
  setFlagsFromString("--max-inlined-bytecode-size-cumulative=150 --no-turbo-inline-array-builtins");
  setFlagsFromString("--no-wasm-dynamic-tiering --no-wasm-tier-up");
  await Promise.all([import("../../runtime/tasks.js"), loadParser()]);
}

async function settingsOf(project: Project, yaml: string): Promise<Settings> {
  if (yaml === "") return defaultSettings;
  const [{ parseSettings }, parser] = await Promise.all([import("../../core/settings-file.js"), loadParser()]);
  const { settings, problems } = parseSettings(parser, yaml);
  if (problems.length > 0) throw new Error(`${displayPath(project, SETTINGS_PATH)}: ${problems.join("; ")}`);
  return settings;
}

/** The bytes, or why the file is skipped, or undefined if there is none. */
function readFile(path: string): Uint8Array | string | undefined {
  try {
    const stats = lstatSync(path, { throwIfNoEntry: false });
    if (!stats) return path.includes("\uFFFD") ? "its name is not UTF-8" : undefined;
    if (stats.isSymbolicLink()) return "symbolic link";
    if (!stats.isFile()) return "not a regular file";
    if (stats.size > limits.fileBytes) return `larger than ${limits.fileBytes / 2 ** 20} MiB`;
    return readFileSync(path);
  } catch (error) {
    return describeError(error);
  }
}
