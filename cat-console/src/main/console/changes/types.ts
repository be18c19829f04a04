import type { Covered } from "../api/server";

/** An error has only a count, a message and a frame. */
export interface Compared {
  count: number;
  failures?: number;
  perSecond?: number;
  meanMs?: number | null;
  cappedMeanMs?: number;
  p99Ms?: number | null;
  message?: string | null;
}

export interface Finding {
  kind: "name" | "type" | "host" | "downstream" | "downstreamHost" | "error" | "mix" | "callsPerRequest";
  measure: "latency" | "failures";
  worse: boolean;
  subject: Record<string, string>;
  summary: string;
  share: number;
  traceId: string | null;
  explainedBy: number | null;
  /** These four are there for an error that the earlier range lacks. */
  new?: boolean;
  firstSeen?: number;
  maybeEarlier?: boolean;
  historyFrom?: number;
  before: Compared;
  after: Compared;
}

export interface Changes extends Covered {
  domain: string;
  verdict: "changed" | "unchanged" | "tooLittleData";
  requests: Compared;
  earlier: Covered & { requests: Compared };
  findings: Finding[];
}
