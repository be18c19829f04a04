import type { Calls, TimedCalls } from "../api/reports";
import { linkTo } from "../state/place";
import { type Phrase, t } from "../text/translate";

export type Example = [label: Phrase, traceId: string | null | undefined];

export function traceLink(id: string): string {
  return linkTo("trace", { id });
}

export function callExamples(calls: Calls & Partial<TimedCalls>): Example[] {
  return [
    ["Slowest", calls.slowestTraceId],
    ["Failed", calls.failedTraceId],
    ["Latest", calls.recentTraceId],
  ];
}

export function Examples({ examples }: { examples: Example[] }) {
  return (
    <span class="examples">
      {examples.map(([label, id]) => (id ? <a href={traceLink(id)}>{t(label)}</a> : <span>{t(label)}</span>))}
    </span>
  );
}
