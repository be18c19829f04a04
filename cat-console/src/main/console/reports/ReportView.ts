import type { ComponentChildren } from "preact";
import type { PageView } from "../state/pageView";
import type { Params } from "../state/route";
import type { Column } from "../ui/Table";
import type { Report, Row } from "./api";
import { chosenComparison } from "./Comparison";
import type { Example } from "./Examples";
import type { ChartOf, Figure } from "./figures";

/** How one report is shown: a table to drill into, under the tiles and charts of what has been picked so far. */
export interface ReportView<F> {
  report: string;
  title: string;
  about: string;
  /** Undefined for all services. */
  service: string | undefined;
  /** The ways to group the rows, from the coarsest. Picking a row fixes its dimensions and moves on to the next. */
  levels: string[][];
  /** The report to sum up, or undefined while a total would be meaningless. */
  summaryFrom(picked: Picked): string | undefined;
  /** Another report to take the rows from, where this report's rows would be meaningless. */
  rowsFrom?(by: string[], picked: Picked): string | undefined;
  /** Rows of a lower rank come first. */
  rank?(row: Row<F>): number;
  tiles(total: F): Figure<F>[];
  charts(total: F): ChartOf<F>[];
  /** Those that a dashboard can have, whatever the total is. */
  otherCharts?: ChartOf<F>[];
  columns(by: string[], total: F): Column<Row<F>>[];
  /** Links to example traces. `key` holds the dimension values of the row. */
  examples(figures: F, key: Picked): Example[];
  /** The field that each row's sparkline shows. */
  trend?(row: F): string;
  /** The charts of the busiest rows, for as long as there is no summary. */
  topRowCharts?(rows: Row<F>[]): ChartOfRows<F>[];
  /** Dimensions that tell rows apart, but that headings leave out. */
  unnamed?: string[];
  /** In place of a column for each dimension. */
  subject?(by: string[], link: (row: Row<F>) => string | undefined): Column<Row<F>> | undefined;
  distribution?(summary: Report<F>, picked: Picked, actions?: ComponentChildren): ComponentChildren;
  belowCharts?(summary: Report<F>, picked: Picked): ComponentChildren;
  /** Goes under the table. */
  footnote?(total: F): string | undefined;
  actions?(picked: Picked): ComponentChildren;
  whenEmpty: string;
}

export interface ChartOfRows<F> {
  title: string;
  figure: Figure<F>;
  lines: { label: string; row: Row<F> }[];
  /** What a dashboard knows it by: a panel whose name begins with `top-`, or else a chart of the summary of one row. */
  pin: { panel: string; picked?: Picked };
}

/** What a page's parameters ask of its report. */
export interface Question {
  picked: Picked;
  /** For the API. */
  params: Params;
}

/** The value of each dimension that is fixed. */
export type Picked = Record<string, string>;

const RESERVED_PARAMS = ["service", "range", "from", "to", "compare", "by", "sort", "filter", "page", "scope"];

/** A plug-in may give a dimension the name of one of the console's parameters. */
export function paramFor(dimension: string): string {
  return RESERVED_PARAMS.includes(dimension) ? `where.${dimension}` : dimension;
}

export function questionOf<F>(view: ReportView<F>, page: PageView): Question {
  const picked: Picked = Object.fromEntries(
    view.levels.flat().flatMap((dimension) => {
      const value = page.param(paramFor(dimension));
      return value === undefined ? [] : [[dimension, value]];
    }),
  );
  const compare = chosenComparison(page.param("compare") ?? "");
  return { picked, params: { domain: view.service, compare, ...asFilters(picked) } };
}

export function asPageParams(picked: Picked): Params {
  return Object.fromEntries(Object.entries(picked).map(([dimension, value]) => [paramFor(dimension), value]));
}

function asFilters(picked: Picked): Params {
  return Object.fromEntries(Object.entries(picked).map(([dimension, value]) => [`where.${dimension}`, value]));
}

/** The levels that can still tell rows apart, each without the dimensions that are fixed, and the one to group by. */
export function groupingOf<F>(
  view: ReportView<F>,
  picked: Picked,
  wanted: string | undefined,
): { levels: string[][]; by: string[] } {
  const levels = view.levels
    .map((level) => level.filter((dimension) => !Object.hasOwn(picked, dimension)))
    .filter((level) => level.length > 0);
  return { levels, by: levels.find((level) => level.join() === wanted) ?? levels[0] ?? view.levels.at(-1) ?? [] };
}
