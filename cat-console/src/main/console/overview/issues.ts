import type { Completeness, Diagnosis, TopFigures } from "../api/generated";
import { get } from "../api/http";
import { dimensionOf, type Report, type Row } from "../reports/api";
import { HOUR, lastMinutes } from "../state/range";
import { type Health, healthOf } from "./health";

export const RECENT_MINUTES = 15;

export interface Issues {
  completeness: Completeness;
  diagnosis: Diagnosis;
  /** Services that are unhealthy, with no recent change to explain it. */
  unhealthy: { row: Row<TopFigures>; health: Health }[];
}

export async function findIssues(signal: AbortSignal): Promise<Issues> {
  const range = lastMinutes(RECENT_MINUTES);
  const [top, diagnosis] = await Promise.all([
    get<Report<TopFigures>>("reports/top", { ...range }, signal),
    get<Diagnosis>("diagnosis", { ...range, compareFrom: range.from - HOUR, compareTo: range.from }, signal),
  ]);
  const explained = new Set(diagnosis.causes.flatMap((cause) => [cause, ...cause.affected]).map((one) => one.service));
  return {
    completeness: top.completeness,
    diagnosis,
    unhealthy: top.rows
      .filter((row) => !explained.has(serviceOf(row)))
      .map((row) => ({ row, health: healthOf({ requests: row, complete: true, hosts: 0, silentHosts: 0 }) }))
      .filter(({ health }) => health.tone === "bad" || health.tone === "warn")
      .sort((a, b) => a.health.rank - b.health.rank),
  };
}

export function serviceOf(row: Row<TopFigures>): string {
  return dimensionOf(row, "domain");
}
