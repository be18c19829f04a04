import type { Calls, TimedCalls } from "../api/reports";
import type { Focus } from "../api/traces";
import { linkTo } from "../state/place";
import { type Phrase, t } from "../text/translate";

export type Example = [label: Phrase, traceId: string | null | undefined, focus?: Focus];

const ROLES_OF_CALLEES: Record<string, string> = { database: "sql", cache: "cache", queue: "send" };

/** The role of a call to a service, an address, a database, a cache or a queue. */
export function roleOfCallTo(kind: string | undefined): string {
  return ROLES_OF_CALLEES[kind ?? ""] ?? "call";
}

export function traceLink(id: string, focus: Focus = {}): string {
  return linkTo("trace", { ...focus, id });
}

export function callExamples(calls: Calls & Partial<TimedCalls>, focus: Focus): Example[] {
  return [
    ["Slowest", calls.slowestTraceId, { ...focus, blame: "time" }],
    ["Failed", calls.failedTraceId, { ...focus, blame: "failure" }],
    ["Latest", calls.recentTraceId, focus],
  ];
}

export function Examples({ examples }: { examples: Example[] }) {
  return (
    <span class="examples">
      {examples.map(([label, id, focus]) =>
        id ? <a href={traceLink(id, focus)}>{t(label)}</a> : <span>{t(label)}</span>,
      )}
    </span>
  );
}
