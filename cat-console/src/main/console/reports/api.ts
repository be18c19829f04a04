import type { Covered, Marks, TopReport } from "../api/generated";

type Point<F> = F & { time: number };

interface Totals<F> extends Covered {
  total: F & Marks;
  series?: Point<F>[];
}

export type Trend = Record<string, (number | null)[]>;

export type Row<F> = F & Marks & { earlier?: F & Marks; series?: Point<F>[]; trend?: Trend };

/** Any report's answer, over its generated figures `F`, so that one component can show them all. */
export interface Report<F> extends Totals<F>, Pick<TopReport, "by" | "rowCount"> {
  earlier?: Totals<F>;
  rows: Row<F>[];
}

/** A row's dimensions differ from report to report, so they are read by name. */
export function dimensionOf(row: unknown, name: string): string {
  return String((row as Record<string, unknown>)[name] ?? "");
}

export function keyOf(row: unknown, dimensions: readonly string[]): string {
  return JSON.stringify(dimensions.map((name) => dimensionOf(row, name)));
}
