export const NO_VALUE = "–";

const whole = new Intl.NumberFormat("en-US", { maximumFractionDigits: 0 });
const threeDigits = new Intl.NumberFormat("en-US", { maximumSignificantDigits: 3 });
const allDigits = new Intl.NumberFormat("en-US", { maximumSignificantDigits: 15 });
const brief = new Intl.NumberFormat("en-US", { notation: "compact", maximumSignificantDigits: 3 });

/** Counts are exact, so they are never shortened. */
export function formatCount(count: number): string {
  return whole.format(count);
}

export function formatNumber(value: number): string {
  const size = Math.abs(value);
  return size >= 1e21 ? value.toExponential(2) : size >= 100 ? whole.format(value) : threeDigits.format(value);
}

export function formatExactly(value: number): string {
  return Math.abs(value) >= 1e21 ? value.toExponential() : allDigits.format(value);
}

export function formatBriefly(value: number): string {
  return brief.format(value);
}

export function formatMs(ms: number): string {
  const size = Math.abs(ms);
  if (size < 999.5) {
    return `${threeDigits.format(ms)} ms`;
  }
  if (size < 120_000) {
    return `${threeDigits.format(ms / 1000)} s`;
  }
  return size < 7_200_000 ? `${threeDigits.format(ms / 60_000)} min` : `${formatNumber(ms / 3_600_000)} h`;
}

/** Rounding never makes a few into none, or most into all. */
export function formatShare(share: number): string {
  if (share > 0 && share < 0.0001) {
    return "<0.01%";
  }
  if (share < 1 && share > 0.999) {
    return ">99.9%";
  }
  return `${Number((share * 100).toFixed(share < 0.1 ? 2 : 1))}%`;
}

export function formatBytes(bytes: number): string {
  const units = ["B", "KB", "MB", "GB", "TB"];
  const power = Math.min(units.length - 1, Math.floor(Math.log2(Math.max(1, bytes)) / 10));
  return `${formatNumber(bytes / 1024 ** power)} ${units[power]}`;
}

export function formatOrDash(value: number | null | undefined, format: (value: number) => string): string {
  return value === null || value === undefined ? NO_VALUE : format(value);
}

export function shareOf(part: number, all: number): number | null {
  return all > 0 ? part / all : null;
}
