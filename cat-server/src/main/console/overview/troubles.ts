import type { Changes, Finding } from "../api/changes";
import { get } from "../api/http";
import { type Completeness, dimensionOf, type Report, type Requests, type Row } from "../api/reports";
import { MANY_FAIL } from "../reports/figures";
import { HOUR, lastMinutes, type Range } from "../state/range";

export const RECENT_MINUTES = 15;

/** "What changed" reads many reports, so it is asked only about the services that look worst. */
const MOST_EXAMINED = 6;

/** A little under the least change that "what changed" reports. */
const SUSPICIOUS_RISE = 1.2;

/** The fewest requests in the hour before, for their absence now to mean something. */
const USED_TO_BE_BUSY = 100;

export interface Troubles {
  range: Range;
  requests: number;
  completeness: Completeness;
  earlierCompleteness: Completeness | undefined;
  changed: { service: string; finding: Finding }[];
  /** Services that fail often without a change that explains it. */
  failing: Row<Requests>[];
  withoutRequests: string[];
  notExamined: number;
}

export async function findTroubles(signal: AbortSignal): Promise<Troubles> {
  const range = lastMinutes(RECENT_MINUTES);
  const ranges = { ...range, compareFrom: range.from - HOUR, compareTo: range.from };
  const top = await get<Report<Requests>>("reports/top", ranges, signal);
  const suspects = top.rows.filter((row) => riseOf(row) >= SUSPICIOUS_RISE).sort((a, b) => riseOf(b) - riseOf(a));

  const changed: Troubles["changed"] = [];
  // One at a time, to leave the server's query threads to other viewers.
  for (const suspect of suspects.slice(0, MOST_EXAMINED)) {
    const service = serviceOf(suspect);
    const { findings } = await get<Changes>("changes", { domain: service, ...ranges }, signal);
    const causes = findings.filter((finding) => finding.worse && finding.explainedBy === null);
    changed.push(...causes.map((finding) => ({ service, finding })));
  }
  const explained = new Set(
    changed.filter(({ finding }) => finding.measure === "failures").map(({ service }) => service),
  );

  return {
    range,
    requests: top.total.count,
    completeness: top.completeness,
    earlierCompleteness: top.earlier?.completeness,
    changed: changed.sort((a, b) => Number(liesFurtherDown(a.finding)) - Number(liesFurtherDown(b.finding))),
    failing: top.rows.filter(
      (row) => row.failures > 0 && row.failures >= MANY_FAIL * row.count && !explained.has(serviceOf(row)),
    ),
    withoutRequests: top.rows
      .filter((row) => row.count === 0 && (row.earlier?.count ?? 0) >= USED_TO_BE_BUSY)
      .map(serviceOf),
    notExamined: Math.max(0, suspects.length - MOST_EXAMINED),
  };
}

export function serviceOf(row: Row<Requests>): string {
  return dimensionOf(row, "domain");
}

/** The greatest factor by which its latency or its share of failures or exceptions has grown. */
function riseOf(now: Row<Requests>): number {
  const before = now.earlier;
  if (!before || before.count === 0 || now.count === 0) {
    return 0;
  }
  const slower = (field: "meanMs" | "p99Ms") => (now[field] ?? 0) / Math.max(1, before[field] ?? 0);
  // Adding a few to each side keeps one failure after none from being an endless rise.
  const oftener = (field: "failures" | "errors") => (now[field] + 3) / ((before[field] * now.count) / before.count + 3);
  return Math.max(slower("meanMs"), slower("p99Ms"), oftener("failures"), oftener("errors"));
}

/** A slow or failing remote call is another service's trouble, which should be read first. */
function liesFurtherDown({ subject }: Finding): boolean {
  return subject.kind === "service" || subject.type === "Call" || subject.type === "PigeonCall";
}
