import type { Tone } from "../ui/Text";

const WIDTH = 96;
const HEIGHT = 24;

/** The shape of a figure over the range, from zero up. A step without a value is a gap. */
export function Sparkline({ values, tone = "plain" }: { values: (number | null)[] | undefined; tone?: Tone }) {
  const points = values ?? [];
  const top = Math.max(...points.map((value) => value ?? 0)) || 1;
  const bottom = Math.min(0, ...points.map((value) => value ?? 0));
  const x = (index: number) => (1 + (index * (WIDTH - 2)) / Math.max(1, points.length - 1)).toFixed(1);
  const y = (value: number) => (HEIGHT - 2 - ((value - bottom) / (top - bottom)) * (HEIGHT - 4)).toFixed(1);
  const path = points.map((value, index) => {
    const joined = typeof points[index - 1] === "number";
    return value === null ? "" : `${joined ? "L" : "M"}${x(index)} ${y(value)}${joined ? "" : "h0"}`;
  });
  return (
    <svg class={`sparkline ${tone}`} viewBox={`0 0 ${WIDTH} ${HEIGHT}`} aria-hidden="true">
      <path d={path.join("")} />
    </svg>
  );
}
