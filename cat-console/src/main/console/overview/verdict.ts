import type { Instance, Requests, Row } from "../api/reports";
import type { Tone } from "../parts/Text";
import { MANY_FAIL, SOME_FAIL } from "../reports/figures";
import type { Phrase } from "../text/translate";

/** The share of slow requests, or of logged exceptions, from which a service is marked for them. */
const NOTABLE_SHARE = 0.05;

/** The worst first. */
const VERDICTS = [
  ["Failing", "bad"],
  ["Silent", "bad"],
  ["Some failures", "warn"],
  ["Slow", "warn"],
  ["Exceptions", "warn"],
  ["Hosts silent", "warn"],
  ["Incomplete", "warn"],
  ["No data", "plain"],
  ["No problem seen", "good"],
] as const satisfies [Phrase, Tone][];

export interface Verdict {
  label: Phrase;
  tone: Tone;
  /** Lower is worse. */
  rank: number;
}

export interface Evidence {
  requests: Row<Requests> | undefined;
  complete: boolean;
  hosts: number;
  silentHosts: number;
}

/** A host that sends no heartbeats may only be idle. */
export function hasGoneSilent({ silent, lastHeartbeat }: Instance): boolean {
  return !!silent && lastHeartbeat !== null;
}

/** The good verdict needs requests, all of them counted, from hosts that still report. */
export function verdictOn({ requests, complete, hosts, silentHosts }: Evidence): Verdict {
  const share = (part: number | undefined) => (part ? part / Math.max(1, requests?.count ?? 0) : 0);
  const applies: Record<(typeof VERDICTS)[number][0], boolean> = {
    Failing: share(requests?.failures) >= MANY_FAIL,
    Silent: hosts > 0 && silentHosts === hosts,
    "Some failures": share(requests?.failures) >= SOME_FAIL,
    Slow: share(requests?.slow) >= NOTABLE_SHARE,
    Exceptions: share(requests?.errors) >= NOTABLE_SHARE,
    "Hosts silent": silentHosts > 0,
    Incomplete: !complete || !!requests?.lowerBound,
    "No data": !requests?.count,
    "No problem seen": true,
  };
  const rank = VERDICTS.findIndex(([label]) => applies[label]);
  const [label, tone] = VERDICTS[rank] ?? VERDICTS[0];
  return { label, tone, rank };
}
