/** Times whole processes on chosen cores. It needs Linux's `taskset` and GNU `time`. */

import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Row } from "../tables.js";

export interface Run {
  seconds: number;
  cpuSeconds: number;
  /** Of the largest process. */
  peakMiB: number;
  output: string;
}

interface Conditions {
  cores: number;
  /** The median by time of this many runs is taken. */
  runs?: number;
  /** The exit codes that mean success. */
  codes?: number[];
  beforeEach?(): void;
}

export type Measure = (command: string[], conditions: Conditions) => Run;

export function measurerIn(scratch: string): Measure {
  const reportPath = join(scratch, "time.txt");
  const env = { ...process.env, IFFY_CACHE_DIR: join(scratch, "cache"), IFFY_THREADS: "" };

  function once(command: string[], { cores, codes = [0] }: Conditions): Run {
    const wrapper = ["-c", allowedCores().slice(0, cores).join(), "time", "-f", "%U %S %M", "-o", reportPath];
    const start = performance.now();
    const result = spawnSync("taskset", [...wrapper, ...command], { env, encoding: "utf8", maxBuffer: Infinity });
    const seconds = (performance.now() - start) / 1000;
    if (!codes.includes(result.status ?? -1)) {
      throw new Error(`${command.join(" ")} failed: ${result.error?.message ?? result.stderr.slice(-1000)}`);
    }
    const [user, system, peakKiB] = readFileSync(reportPath, "utf8").trim().split(/\s/).slice(-3).map(Number);
    return { seconds, cpuSeconds: user! + system!, peakMiB: Math.round(peakKiB! / 1024), output: result.stdout };
  }

  return (command, conditions) => {
    const runs = Array.from({ length: conditions.runs ?? 1 }, () => {
      conditions.beforeEach?.();
      return once(command, conditions);
    });
    return runs.sort((a, b) => a.seconds - b.seconds)[runs.length >> 1]!;
  };
}

/** A container may have any of the machine's cores. */
export function allowedCores(): number[] {
  const list = /^Cpus_allowed_list:\s*(.*)/m.exec(readFileSync("/proc/self/status", "utf8"))![1]!;
  return list.split(",").flatMap((range) => {
    const [first, last = first] = range.split("-").map(Number);
    return Array.from({ length: last! - first! + 1 }, (_, step) => first! + step);
  });
}

export const timeHeader = ["Lines", "Seconds", "CPU seconds", "Lines/s", "Peak MiB"];

export function timeCells({ seconds, cpuSeconds, peakMiB }: Run, lines: number): Row {
  return [lines, seconds.toFixed(1), cpuSeconds.toFixed(1), Math.round(lines / seconds / 100) * 100, peakMiB];
}
