import type { Changes, Completeness, Finding, TopFigures } from "../api/generated";
import { get } from "../api/http";
import { dimensionOf, type Report, type Row } from "../reports/api";
import { HOUR, lastMinutes } from "../state/range";
import { type Health, healthOf } from "./health";

export const RECENT_MINUTES = 15;

/** "What changed" reads many reports, so it is asked only about the services that look worst. */
const MAX_EXAMINED = 6;

/** A little under the least change that "what changed" reports. */
const MIN_RISE_TO_ANALYZE = 1.2;

/** A service is listed when its traffic has fallen to this share of the hour before, if that had so many requests. */
const TRAFFIC_DROP_SHARE = 0.25;
const MIN_BASELINE_REQUESTS = 100;

export interface Issues {
  requests: number;
  completeness: Completeness;
  earlierCompleteness: Completeness | undefined;
  changed: { changes: Changes; finding: Finding }[];
  /** Services that are unhealthy, with no recent change to explain it. */
  unhealthy: { row: Row<TopFigures>; health: Health }[];
  trafficDrops: Row<TopFigures>[];
  notExamined: number;
}

export async function findIssues(signal: AbortSignal): Promise<Issues> {
  const range = lastMinutes(RECENT_MINUTES);
  const ranges = { ...range, compareFrom: range.from - HOUR, compareTo: range.from };
  const top = await get<Report<TopFigures>>("reports/top", ranges, signal);
  const suspects = top.rows.filter((row) => riseOf(row) >= MIN_RISE_TO_ANALYZE).sort((a, b) => riseOf(b) - riseOf(a));

  const changed: Issues["changed"] = [];
  // One at a time, to leave the server's query threads to other viewers.
  for (const suspect of suspects.slice(0, MAX_EXAMINED)) {
    const changes = await get<Changes>("changes", { domain: serviceOf(suspect), ...ranges }, signal);
    const causes = changes.findings.filter((finding) => finding.worse && finding.explainedBy === null);
    // A call that fails is usually slower too, and one line says enough.
    const bySubject = Map.groupBy(causes.toSorted(worstFirst), (finding) => JSON.stringify(finding.subject));
    changed.push(
      ...[...bySubject.values()].flatMap((alike) => alike.slice(0, 1).map((finding) => ({ changes, finding }))),
    );
  }
  const explained = new Set(changed.map(({ changes }) => changes.domain));

  return {
    requests: top.total.count,
    completeness: top.completeness,
    earlierCompleteness: top.earlier?.completeness,
    changed: changed.sort((a, b) => worstFirst(a.finding, b.finding)),
    unhealthy: top.rows
      .filter((row) => !explained.has(serviceOf(row)))
      .map((row) => ({ row, health: healthOf({ requests: row, complete: true, hosts: 0, silentHosts: 0 }) }))
      .filter(({ health }) => health.tone === "bad" || health.tone === "warn")
      .sort((a, b) => a.health.rank - b.health.rank),
    trafficDrops: top.rows.filter(
      ({ perSecond, earlier }) =>
        earlier && earlier.count >= MIN_BASELINE_REQUESTS && perSecond <= earlier.perSecond * TRAFFIC_DROP_SHARE,
    ),
    notExamined: Math.max(0, suspects.length - MAX_EXAMINED),
  };
}

function worstFirst(a: Finding, b: Finding): number {
  const rank = (finding: Finding) => 2 * Number(isDownstream(finding)) + Number(finding.measure === "latency");
  return rank(a) - rank(b);
}

export function serviceOf(row: Row<TopFigures>): string {
  return dimensionOf(row, "domain");
}

/** The greatest factor by which its latency or its share of failures or exceptions has grown. */
function riseOf(now: Row<TopFigures>): number {
  const before = now.earlier;
  if (!before || before.count === 0 || now.count === 0) {
    return 0;
  }
  const slower = (field: "meanMs" | "p99Ms") => (now[field] ?? 0) / Math.max(1, before[field] ?? 0);
  // Adding a few to each side keeps one failure after none from being an infinite rise.
  const moreFrequent = (field: "failures" | "errors") =>
    (now[field] + 3) / ((before[field] * now.count) / before.count + 3);
  return Math.max(slower("meanMs"), slower("p99Ms"), moreFrequent("failures"), moreFrequent("errors"));
}

/** A slow or failing remote call points at another service, whose own finding should be listed first. */
function isDownstream({ subject }: Finding): boolean {
  return subject.kind === "service" || subject.type === "Call" || subject.type === "PigeonCall";
}
