import { formatExactly, NO_VALUE } from "../i18n/numbers";

/** How a field shows the API's number: times the scale, and with the suffix. */
export interface Unit {
  scale: number;
  suffix: string;
}

export const PERCENT: Unit = { scale: 100, suffix: "%" };
/** For a number that the API has as a percentage already. */
export const PERCENT_AS_IS: Unit = { scale: 1, suffix: "%" };
export const MILLISECONDS: Unit = { scale: 1, suffix: " ms" };
export const NO_UNIT: Unit = { scale: 1, suffix: "" };

/** Rounds to twelve digits to hide floating-point error, as in 7.000000000000001. */
export function scaled(value: number, scale: number): number {
  return scale === 1 ? value : Number((value * scale).toPrecision(12));
}

export function inUnit(value: number, { scale, suffix }: Unit): string {
  return Number.isNaN(value) ? NO_VALUE : formatExactly(scaled(value, scale)) + suffix;
}
