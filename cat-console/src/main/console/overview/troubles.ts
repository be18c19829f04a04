import type { Changes, Finding } from "../api/changes";
import { get } from "../api/http";
import { type Completeness, dimensionOf, type Report, type Requests, type Row } from "../api/reports";
import { HOUR, lastMinutes } from "../state/range";
import { type Verdict, verdictOn } from "./verdict";

export const RECENT_MINUTES = 15;

/** "What changed" reads many reports, so it is asked only about the services that look worst. */
const MOST_EXAMINED = 6;

/** A little under the least change that "what changed" reports. */
const SUSPICIOUS_RISE = 1.2;

/** A service is listed when its traffic has fallen to this share of the hour before, if that had so many requests. */
const DESERTED_SHARE = 0.25;
const USED_TO_BE_BUSY = 100;

export interface Troubles {
  requests: number;
  completeness: Completeness;
  earlierCompleteness: Completeness | undefined;
  changed: { changes: Changes; finding: Finding }[];
  /** Services in a bad way without a change that explains it. */
  unwell: { row: Row<Requests>; verdict: Verdict }[];
  deserted: Row<Requests>[];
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
    unwell: top.rows
      .filter((row) => !explained.has(serviceOf(row)))
      .map((row) => ({ row, verdict: verdictOn({ requests: row, complete: true, hosts: 0, silentHosts: 0 }) }))
      .filter(({ verdict }) => verdict.tone === "bad" || verdict.tone === "warn")
      .sort((a, b) => a.verdict.rank - b.verdict.rank),
    deserted: top.rows.filter(
      ({ perSecond, earlier }) =>
        earlier && earlier.count >= USED_TO_BE_BUSY && perSecond <= earlier.perSecond * DESERTED_SHARE,
    ),
    notExamined: Math.max(0, suspects.length - MOST_EXAMINED),
  };
}

function worstFirst(a: Finding, b: Finding): number {
  const rank = (finding: Finding) => 2 * Number(liesFurtherDown(finding)) + Number(finding.measure === "latency");
  return rank(a) - rank(b);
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
