import { useState } from "preact/hooks";
import type { Exploration } from "../api/generated";
import { nameOfDeploy, useDeployMarks } from "../charts/deployMarks";
import { formatCount, formatMs } from "../i18n/numbers";
import { formatTime } from "../i18n/times";
import { t } from "../i18n/translate";
import { DAY } from "../state/range";

const LABELS_ON_AN_AXIS = 5;

/** Both ranges are half-open. */
export interface Region {
  from: number;
  to: number;
  minMs: number;
  maxMs: number;
}

type Cell = [column: number, bucket: number];

/** The spans by time and duration. Dragging over it, or clicking one cell, picks a region. */
export function HeatMap(props: { of: Exploration; region: Region | undefined; onPick(region: Region): void }) {
  const { series, bucketBoundsMs: bounds, to } = props.of;
  const [drag, setDrag] = useState<[Cell, Cell]>();
  const times = [...series.map(({ time }) => time), to];
  const [columns, rows] = [series.length, bounds.length - 1];
  const start = times[0] ?? to;
  const deploys = useDeployMarks(true).filter(({ time }) => time >= start && time < to);
  const most = Math.max(1, ...series.map(({ buckets = [] }) => Math.max(...buckets)));

  const cellAt = (event: PointerEvent): Cell => {
    const box = (event.currentTarget as Element).getBoundingClientRect();
    const within = (share: number, count: number) => Math.max(0, Math.min(count - 1, Math.floor(share * count)));
    return [
      within((event.clientX - box.left) / box.width, columns),
      within((box.bottom - event.clientY) / box.height, rows),
    ];
  };
  const regionOf = ([[x1, y1], [x2, y2]]: [Cell, Cell]): Region => ({
    from: times[Math.min(x1, x2)] ?? 0,
    to: times[Math.max(x1, x2) + 1] ?? to,
    minMs: bounds[Math.min(y1, y2)] ?? 0,
    maxMs: bounds[Math.max(y1, y2) + 1] ?? 0,
  });
  const shown = drag ? regionOf(drag) : props.region;
  const edge = (edges: number[], value: number) =>
    Math.min(edges.length - 1, edges.filter((one) => one < value).length);
  const labels = (edges: number[]) =>
    Array.from({ length: LABELS_ON_AN_AXIS }, (_, place) => {
      const at = ((edges.length - 1) * place) / (LABELS_ON_AN_AXIS - 1);
      const [below = 0, above = 0] = [edges[Math.floor(at)], edges[Math.ceil(at)]];
      return below + (above - below) * (at % 1);
    });

  return (
    <div class="heat-map">
      <div class="heat-durations">
        {labels(bounds).map((ms) => (
          <span>{formatMs(ms)}</span>
        ))}
      </div>
      <svg
        viewBox={`0 0 ${columns} ${rows}`}
        preserveAspectRatio="none"
        role="img"
        aria-label={t("Spans by time and duration")}
        onPointerDown={(event) => {
          event.currentTarget.setPointerCapture(event.pointerId);
          setDrag([cellAt(event), cellAt(event)]);
        }}
        onPointerMove={(event) => drag && setDrag([drag[0], cellAt(event)])}
        onPointerUp={(event) => {
          setDrag(undefined);
          if (drag) {
            props.onPick(regionOf([drag[0], cellAt(event)]));
          }
        }}
        onPointerCancel={() => setDrag(undefined)}
      >
        {series.flatMap(({ buckets = [] }, column) =>
          buckets.map(
            (count, bucket) =>
              count > 0 && (
                // By the logarithm, so that a few slow spans show beside thousands of quick ones.
                <rect
                  x={column}
                  y={rows - 1 - bucket}
                  width={1}
                  height={1}
                  opacity={0.15 + (0.85 * Math.log(count)) / Math.log(most + 1)}
                >
                  <title>{formatCount(count)}</title>
                </rect>
              ),
          ),
        )}
        {deploys.map((deploy) => {
          const x = times.findLastIndex((time) => time <= deploy.time);
          return (
            <line class="heat-mark" x1={x} x2={x} y1={0} y2={rows}>
              <title>{nameOfDeploy(deploy)}</title>
            </line>
          );
        })}
        {shown && (
          <rect
            class="heat-region"
            x={edge(times, shown.from)}
            y={rows - edge(bounds, shown.maxMs)}
            width={edge(times, shown.to) - edge(times, shown.from)}
            height={edge(bounds, shown.maxMs) - edge(bounds, shown.minMs)}
          />
        )}
      </svg>
      <div class="heat-times">
        {labels(times).map((time) => (
          <span>{formatTime(time, to - (times[0] ?? 0) > 2 * DAY ? "day" : "clock")}</span>
        ))}
      </div>
    </div>
  );
}
