import type { Covered } from "../api/generated";
import { sharedGet } from "../api/sharedGet";
import { type Load, useLoad } from "../api/useLoad";
import { tick } from "../state/clock";
import { chosenRange, rangeKey, stillGrows, zone } from "../state/range";
import { type Params, queryString } from "../state/route";
import type { Report } from "./api";
import { withCoverage } from "./coverage";

/** Asks over the time picker's range, unless there are no parameters yet. */
export function useOverRange<T extends Covered>(path: string, params: Params | undefined): Load<T> {
  const range = chosenRange();
  return useLoad(
    params && path + queryString(params) + rangeKey(),
    stillGrows(range) ? tick.value.now : 0,
    async (signal) => withCoverage(await sharedGet<T>(path, { ...params, ...range, zone }, signal)),
  );
}

export function useReport<F>(name: string, params: Params | undefined): Load<Report<F>> {
  return useOverRange(`reports/${encodeURIComponent(name)}`, params);
}
