import type { Calls, TimedCalls } from "../api/generated";
import { type Phrase, t } from "../i18n/translate";
import { type Focus, traceLink } from "../traces/links";

export type Example = [label: Phrase, traceId: string | null | undefined, focus?: Focus];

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
