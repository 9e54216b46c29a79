/** SARIF 2.1.0, for GitHub code scanning and for editors. */

import type { Log, Notification, Region, ReportingDescriptor, Result } from "sarif";
import type { Skipped, Span } from "../../core/finding.js";
import { rules } from "../../core/rules/index.js";
import type { Rule } from "../../core/rules/rule.js";
import { packageVersion } from "../../runtime/package.js";
import type { Report, ReportedFinding } from "../report.js";

export function formatSarif({ findings, skipped }: Report): string {
  const occurrences = new Map<string, number>();
  const results = findings.map((finding) => {
    const occurrence = (occurrences.get(finding.fingerprint) ?? 0) + 1;
    occurrences.set(finding.fingerprint, occurrence);
    return result(finding, occurrence);
  });
  const log: Log = {
    $schema: "https://json.schemastore.org/sarif-2.1.0.json",
    version: "2.1.0",
    runs: [
      {
        tool: { driver: { name: "iffy", version: packageVersion(), rules: rules.map(descriptor) } },
        columnKind: "utf16CodeUnits",
        invocations: [{ executionSuccessful: true, toolExecutionNotifications: skipped.map(notification) }],
        results,
      },
    ],
  };
  return `${JSON.stringify(log, undefined, 2)}\n`;
}

function descriptor({ name, summary, why, evidence }: Rule): ReportingDescriptor {
  return {
    id: name,
    shortDescription: { text: summary },
    fullDescription: { text: why },
    help: { text: why, markdown: why },
    defaultConfiguration: { level: "warning" },
    properties: { tags: [evidence] },
  };
}

function result(finding: ReportedFinding, occurrence: number): Result {
  const { rule, message, evidence, confidence, fingerprint, fix, file } = finding;
  const artifactLocation = {
    uri: file.projectPath.split("/").map(encodeURIComponent).join("/"),
    uriBaseId: "%SRCROOT%",
  };
  const replacement = fix && { deletedRegion: region(fix), insertedContent: { text: fix.text } };
  return {
    ruleId: rule,
    level: "warning",
    message: { text: literal(evidence ? `${message} (${evidence})` : message) },
    rank: Math.round(confidence * 100),
    locations: [{ physicalLocation: { artifactLocation, region: region(finding) } }],
    partialFingerprints: { "iffy/v1": `${fingerprint}:${occurrence}` },
    fixes: replacement && [
      {
        description: { text: fix.equivalent ? "Rewrite it with the same behaviour" : "Apply the likeliest repair" },
        artifactChanges: [{ artifactLocation, replacements: [replacement] }],
      },
    ],
  };
}

function region({ line, column, endLine, endColumn }: Span): Region {
  return { startLine: line, startColumn: column, endLine, endColumn };
}

function notification({ path, line, reason }: Skipped): Notification {
  return { level: "note", message: { text: literal(`${path}${line ? `:${line}` : ""}: skipped: ${reason}`) } };
}

/** In a SARIF message, `{0}` is a placeholder and `[text](1)` a link; `table[i](x)` must be neither. */
function literal(text: string): string {
  return text.replace(/[{}]/g, "$&$&").replace(/\[([^\]]*)\](?=\()/g, "\\[$1\\]");
}
