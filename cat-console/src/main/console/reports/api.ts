import type { Completeness, Covered } from "../api/server";
import type { Distribution } from "../charts/Histogram";

export interface Marks {
  overflow?: true;
  lowerBound?: true;
}

export type Point<F> = F & { time: number };

export interface Totals<F> extends Covered {
  total: F & Marks;
  series?: Point<F>[];
}

export type Trend = Record<string, (number | null)[]>;

export type Row<F> = F & Marks & { earlier?: F & Marks; series?: Point<F>[]; trend?: Trend };

export interface Report<F> extends Totals<F> {
  earlier?: Totals<F>;
  by: string[];
  rowCount: number;
  rows: Row<F>[];
}

export interface ReportKind {
  name: string;
  dimensions: string[];
  plugin: boolean;
  acrossDomains: boolean;
}

/** A row's dimensions differ from report to report, so they are read by name. */
export function dimensionOf(row: unknown, name: string): string {
  return String((row as Record<string, unknown>)[name] ?? "");
}

export function keyOf(row: unknown, dimensions: readonly string[]): string {
  return JSON.stringify(dimensions.map((name) => dimensionOf(row, name)));
}

export interface Calls {
  count: number;
  failures: number;
  perSecond: number;
  recentTraceId: string | null;
  failedTraceId: string | null;
}

export interface TimedCalls extends Calls {
  blocked: number;
  sumMs: number;
  meanMs: number | null;
  maxMs: number | null;
  p50Ms: number | null;
  p95Ms: number | null;
  p99Ms: number | null;
  slowestTraceId: string | null;
  distribution?: Distribution;
}

export interface Requests extends TimedCalls {
  errors: number;
  slow: number;
  errorTraceId: string | null;
}

export interface Instance {
  domain: string;
  host: string;
  hostName: string | null;
  lastTree: number;
  lastHeartbeat: number | null;
  silent: boolean | null;
}

export interface Instances {
  silentAfterMs: number;
  completeness: Completeness;
  instances: Instance[];
}
