import { chosenRange, STEP_MS, type Step, stepFor } from "../state/range";
import type { Params } from "../state/route";
import { keyOf, type Report, type Trend } from "./api";
import { useReport } from "./useReport";

const MAX_POINTS_IN_A_ROW = 180;

/** The API's limit on the points of one answer. */
const MAX_POINTS = 100_000;

/** The step for a series in each of a table's rows. Undefined if it has no rows, or too many. */
export function stepForRows(table: Report<unknown> | undefined): Step | undefined {
  const range = chosenRange();
  const step = stepFor(range, MAX_POINTS_IN_A_ROW);
  const points = (range.to - range.from) / STEP_MS[step] + 2;
  return table && table.rowCount > 0 && table.rowCount * points < MAX_POINTS / 2 ? step : undefined;
}

/** The sparklines of a table. They are asked for once the rows have come, so that they never hold up the numbers. */
export function useTrends(
  name: string,
  params: Params,
  table: Report<unknown> | undefined,
  fields: string[],
): (row: unknown) => Trend | undefined {
  const step = fields.length > 0 ? stepForRows(table) : undefined;
  const { data } = useReport(name, step && { ...params, compare: undefined, step, trend: fields.join() });
  const trends = new Map(data?.rows.map((row) => [keyOf(row, data.by), row.trend]));
  return (row) => data && trends.get(keyOf(row, data.by));
}
