import type { Instances, TopFigures } from "../api/generated";
import type { Phrase } from "../i18n/translate";
import type { Row } from "../reports/api";
import { BAD_FAILURE_RATE, WARN_FAILURE_RATE } from "../reports/figures";
import type { Tone } from "../ui/Text";

/** The share of slow requests, or of logged exceptions, from which a service is marked for them. */
const NOTABLE_SHARE = 0.05;

/** The worst first. */
const HEALTH_STATES = [
  ["Failing", "bad"],
  ["Not reporting", "bad"],
  ["Some failures", "warn"],
  ["Slow", "warn"],
  ["Exceptions", "warn"],
  ["Hosts not reporting", "warn"],
  ["Incomplete", "warn"],
  ["No data", "plain"],
  ["No problems found", "good"],
] as const satisfies [Phrase, Tone][];

export interface Health {
  label: Phrase;
  tone: Tone;
  /** Lower is worse. */
  rank: number;
}

export interface HealthInputs {
  requests: Row<TopFigures> | undefined;
  complete: boolean;
  hosts: number;
  silentHosts: number;
}

/** A host that sends no heartbeats may only be idle. */
export function hasStoppedReporting({ silent, lastHeartbeat }: Instances["instances"][number]): boolean {
  return !!silent && lastHeartbeat !== null;
}

/** A service is healthy only if it had requests, all of them counted, and its hosts still report. */
export function healthOf({ requests, complete, hosts, silentHosts }: HealthInputs): Health {
  const share = (part: number | undefined) => (part ? part / Math.max(1, requests?.count ?? 0) : 0);
  const applies: Record<(typeof HEALTH_STATES)[number][0], boolean> = {
    Failing: share(requests?.failures) >= BAD_FAILURE_RATE,
    "Not reporting": hosts > 0 && silentHosts === hosts,
    "Some failures": share(requests?.failures) >= WARN_FAILURE_RATE,
    Slow: share(requests?.slow) >= NOTABLE_SHARE,
    Exceptions: share(requests?.errors) >= NOTABLE_SHARE,
    "Hosts not reporting": silentHosts > 0,
    Incomplete: !complete || !!requests?.lowerBound,
    "No data": !requests?.count,
    "No problems found": true,
  };
  const rank = HEALTH_STATES.findIndex(([label]) => applies[label]);
  const [label, tone] = HEALTH_STATES[rank] ?? HEALTH_STATES[0];
  return { label, tone, rank };
}
