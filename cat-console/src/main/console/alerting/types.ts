import type { Completeness } from "../api/server";
import type { Comparison } from "./thresholds";

export type Severity = "warning" | "critical";
export type Labels = Record<string, string>;

/** A pending one has no id, and nothing after it. */
export interface Alert {
  state: "pending" | "firing" | "resolved" | "lapsed";
  rule: string;
  domain: string;
  labels: Labels;
  severity: Severity;
  since: number;
  id?: string;
  ended?: number | null;
  summary?: string;
  findings?: string[];
  chartUrl?: string;
  traceUrl?: string | null;
  doubt?: string | null;
  acknowledgedBy?: string | null;
  silenced?: boolean;
  /** Nobody has heard of it, because no route takes it or there is no sender. */
  unrouted?: boolean;
}

export interface ActiveAlerts {
  judgedUntil: number;
  unjudged: { rule: string; domain: string; since: number; why: string }[];
  alerts: Alert[];
}

export interface AlertEvent {
  time: number;
  kind: string;
  text: string;
  values: (number | null)[];
  notification: string | null;
}

export interface Test extends Partial<Record<Comparison, number>> {
  measure: string;
  slowMs?: number;
  minutes?: number;
  over?: string;
  minCount?: number;
  against?: string;
}

export interface Condition extends Test {
  severity?: Severity;
  hours?: string;
  and?: Test[];
}

export interface Rule {
  name: string;
  description?: string;
  enabled?: boolean;
  source: string;
  domain?: string;
  where?: Labels;
  except?: Record<string, string[]>;
  per?: string[];
  zone?: string;
  recoverMinutes?: number;
  conditions: Condition[];
}

export interface RuleList {
  rules: Rule[];
  /** By each rule's name. */
  revisions: Record<string, string>;
}

export interface Firing {
  domain: string;
  labels: Labels;
  severity: Severity;
  from: number;
  to: number | null;
  summary: string;
}

export interface BackTest {
  from: number;
  to: number;
  stepMs: number;
  values: (number | null)[];
  thresholds: (number | null)[];
  firings: Firing[];
  firingCount: number;
  domainsJudged: number;
  domainCount: number;
}

export interface Slo {
  name: string;
  description?: string;
  domain: string;
  type?: string;
  transaction?: string;
  percent: number;
  slowMs?: number;
  days?: number;
}

export interface SloStatus {
  slo: Slo;
  revision: string;
  count: number;
  bad: number;
  budgetLeft: number | null;
  burnRate: number | null;
  completeness: Completeness;
}

export interface Silence {
  id: string;
  rule: string;
  domain: string;
  labels: Labels;
  from: number;
  to: number;
  comment: string;
  createdBy: string;
}

export interface Route {
  domain?: string;
  rule?: string;
  severity?: string;
  senders: string[];
  groupBy?: string;
  repeatMinutes?: number;
}

export interface RouteList {
  routes: Route[];
  revision: string;
}

export interface Delivery {
  sender: string;
  state: string;
  reason: string;
  attempts: { time: number; outcome: string; answer: string }[];
}
