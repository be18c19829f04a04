import type { Covered } from "../api/server";

export interface SpanSummary {
  type: string;
  name: string;
  start: number;
  durationMs?: number;
  status: string;
  failed: boolean;
  blocked?: true;
}

export interface Hit extends SpanSummary {
  id: string;
  domain: string;
  host: string;
  anyFailed: boolean;
  match: SpanSummary & { span: number };
}

export interface SearchPage extends Covered {
  traces: Hit[];
  next: string | null;
  stoppedEarly: boolean;
  byId?: true;
  searched?: Record<"type" | "name" | "host", string | null>;
}

export interface Span extends SpanSummary {
  depth: number;
  kind: "transaction" | "event" | "metric" | "heartbeat" | "log" | "group";
  selfMs?: number;
  criticalMs?: number;
  tags?: Record<string, string>;
  data?: string;
}

export interface SpanPlace {
  tree: number;
  span: number;
}

export interface Tree {
  id: string;
  domain: string;
  host: string;
  hostName?: string;
  threadName?: string;
  w3cTraceId?: string;
  parent: (SpanPlace & { relation: "call" | "fork" | "part" }) | null;
  spans: Span[];
  firstSpan: number;
}

export interface MissingTree extends SpanPlace {
  id: string;
  role: "child" | "parent" | "root";
  reason: "unknown" | "expired" | "unread";
}

export interface Trace {
  id: string;
  trees: Tree[];
  nextSkip: number | null;
  missing: MissingTree[];
  missingCount: number;
  cut: string | null;
  focus: SpanPlace & { matched: boolean };
}
