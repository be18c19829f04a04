export const NO_VALUE = "–";

/** Further digits are floating-point noise. */
const MAX_DIGITS = 13;

const whole = new Intl.NumberFormat("en-US", { maximumFractionDigits: 0 });
const threeDigits = new Intl.NumberFormat("en-US", { maximumSignificantDigits: 3 });
const allDigits = new Intl.NumberFormat("en-US", { maximumSignificantDigits: 15 });
const sixDigits = new Intl.NumberFormat("en-US", { maximumSignificantDigits: 6 });
const cents = new Intl.NumberFormat("en-US", { maximumFractionDigits: 2 });
const brief = new Intl.NumberFormat("en-US", { notation: "compact", maximumSignificantDigits: 3 });

/** Counts are exact, so they are never shortened. */
export function formatCount(count: number): string {
  return whole.format(count);
}

export function formatNumber(value: number): string {
  const size = Math.abs(value);
  if (size >= 1e21) {
    return value.toExponential(2);
  }
  // 1 and 100 read as "all", so no other value is rounded to them.
  return withEnoughDigits(value, size >= 100 ? whole : threeDigits, (shown) => shown === 1 || shown === 100);
}

/** For a user's own figure, whose unit is not known: any of its digits may matter, and a fraction never reads as whole. */
export function formatReading(value: number): string {
  return Number.isInteger(value)
    ? formatExactly(value)
    : withEnoughDigits(value, Math.abs(value) < 10_000 ? sixDigits : cents, Number.isInteger);
}

/** As the format has it, but with more digits for as long as the value is rounded to a number that misleads. */
function withEnoughDigits(value: number, format: Intl.NumberFormat, misleads: (shown: number) => boolean): string {
  const usual = format.format(value);
  let shown = Number(usual.replaceAll(",", ""));
  if (!misleads(Math.abs(shown))) {
    return usual;
  }
  for (let digits = 4; digits <= MAX_DIGITS && misleads(Math.abs(shown)); digits++) {
    const closer = Number(value.toPrecision(digits));
    shown = Math.abs(closer - value) < Math.abs(shown - value) ? closer : shown;
  }
  return allDigits.format(shown);
}

export function formatExactly(value: number): string {
  return Math.abs(value) >= 1e21 ? value.toExponential() : allDigits.format(value);
}

export function formatBriefly(value: number): string {
  return Math.abs(value) < 1000 ? formatReading(value) : brief.format(value);
}

export function formatMs(ms: number): string {
  const size = Math.abs(ms);
  if (size < 999.5) {
    return `${threeDigits.format(ms)} ms`;
  }
  if (size < 120_000) {
    return `${threeDigits.format(ms / 1000)} s`;
  }
  return size < 7_200_000 ? `${threeDigits.format(ms / 60_000)} min` : `${roughly(ms / 3_600_000)} h`;
}

/** Never rounds a small share to 0%, or a large one to 100%. */
export function formatShare(share: number): string {
  if (share > 0 && share < 0.0001) {
    return "<0.01%";
  }
  if (share < 1 && share > 0.99999) {
    return ">99.999%";
  }
  const decimals = share > 0.99 && share < 1.01 ? 3 : share < 0.1 ? 2 : 1;
  return `${Number((share * 100).toFixed(decimals))}%`;
}

export function formatBytes(bytes: number): string {
  const units = ["B", "KB", "MB", "GB", "TB"];
  const power = Math.min(units.length - 1, Math.floor(Math.log2(Math.max(1, bytes)) / 10));
  return `${roughly(bytes / 1024 ** power)} ${units[power]}`;
}

function roughly(value: number): string {
  return (Math.abs(value) >= 100 ? whole : threeDigits).format(value);
}

export function formatOrDash(value: number | null | undefined, format: (value: number) => string): string {
  return value === null || value === undefined ? NO_VALUE : format(value);
}

export function shareOf(part: number, all: number): number | null {
  return all > 0 ? part / all : null;
}
