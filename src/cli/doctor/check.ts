export interface Check {
  name: string;
  outcome: "ok" | "warning" | "failure";
  detail: string;
  fix?: string;
}

export function ok(name: string, detail: string): Check {
  return { name, outcome: "ok", detail };
}

/** iffy reviews in spite of it. */
export function warning(name: string, detail: string, fix: string): Check {
  return { name, outcome: "warning", detail, fix };
}

export function failure(name: string, detail: string, fix: string): Check {
  return { name, outcome: "failure", detail, fix };
}

export function messageOf(error: unknown): string {
  return (error as Error).message.replace(/\s+/g, " ");
}
