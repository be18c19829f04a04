import { keyOf, type Report, type Trend } from "../api/reports";
import { useReport } from "../api/useLoad";
import type { Params } from "../state/place";
import { chosenRange, STEP_MS, stepFor } from "../state/range";

const MOST_POINTS_IN_A_ROW = 180;

/** The API's limit on the points of one answer. */
const MOST_POINTS = 100_000;

/**
 * The sparklines of a table. They are asked for apart, once the rows have come, so that they never hold up the numbers.
 * A table with too many rows goes without.
 */
export function useTrends(
  name: string,
  params: Params,
  table: Report<unknown> | undefined,
  fields: string[],
): (row: unknown) => Trend | undefined {
  const range = chosenRange();
  const step = stepFor(range, MOST_POINTS_IN_A_ROW);
  const points = (range.to - range.from) / STEP_MS[step] + 2;
  const wanted = table && fields.length > 0 && table.rowCount > 0 && table.rowCount * points < MOST_POINTS / 2;
  const { data } = useReport(name, wanted ? { ...params, compare: undefined, step, trend: fields.join() } : undefined);
  const trends = new Map(data?.rows.map((row) => [keyOf(row, data.by), row.trend]));
  return (row) => data && trends.get(keyOf(row, data.by));
}
