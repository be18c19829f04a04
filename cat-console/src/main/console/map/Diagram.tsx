import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { useLoad } from "../api/useLoad";
import { KINDS } from "../i18n/labels";
import { formatMs, formatNumber, formatOrDash, formatShare } from "../i18n/numbers";
import { labelFor, t } from "../i18n/translate";
import { linkHere, param, updateParams } from "../state/route";
import { Icon, IconButton, type IconName } from "../ui/Icon";
import { Loaded } from "../ui/Panel";
import { shortened } from "../ui/Text";
import { idOf, type MapEdge, type MapNode, nodesOf, touches } from "./graph";
import type { Layout, Point } from "./layout";

const NODE = { width: 148, height: 36 };
const LABEL = { width: 76, height: 30 };
const NO_LABEL = { width: 0, height: 0 };
const MARGIN = 20;

/** With more edges, only the unhealthy ones and those of the hovered node are labelled. */
const MAX_LABELS = 40;

/** The map opens no smaller than this, and scrolls instead, so that its names can be read. */
const MIN_OPENING_ZOOM = 0.75;

const ICONS: Record<string, IconName> = { database: "storage", cache: "cost", queue: "traces", address: "cross" };

export function Diagram({ edges }: { edges: MapEdge[] }) {
  const nodes = nodesOf(edges);
  const labelsAll = edges.length <= MAX_LABELS;
  // In an order that does not depend on traffic, so that a refresh moves nothing.
  const steady = edges.toSorted((a, b) => idOf(a).localeCompare(idOf(b)));
  const layout = useLoad(steady.map(idOf).join(), 0, async () =>
    (await import("./layout")).layOut(nodes, steady, NODE, labelsAll ? LABEL : NO_LABEL),
  );
  return (
    <Loaded load={layout} height={420}>
      {(placed) => <Drawing layout={placed} nodes={nodes} edges={edges} labelsAll={labelsAll} />}
    </Loaded>
  );
}

function Drawing(props: { layout: Layout; nodes: MapNode[]; edges: MapEdge[]; labelsAll: boolean }) {
  const { layout, nodes, edges } = props;
  const frame = useRef<HTMLDivElement>(null);
  const [fit, setFit] = useState(1);
  const [hoveredId, setHoveredId] = useState<string>();
  const [width, height] = [layout.width + 2 * MARGIN, layout.height + 2 * MARGIN];
  const zoom = Math.min(2, Math.max(0.1, Number(param("zoom")) || Math.max(MIN_OPENING_ZOOM, fit)));
  const busiest = Math.max(...edges.map(({ calls }) => calls.perSecond));
  const near = new Set(edges.filter((edge) => touches(edge, hoveredId)).flatMap(({ from, to }) => [from.id, to.id]));
  const isHighlighted = (edge: MapEdge) => (hoveredId ? touches(edge, hoveredId) : edge.tone !== "plain");
  const drawn = edges.toSorted((a, b) => Number(isHighlighted(a)) - Number(isHighlighted(b)));

  useLayoutEffect(() => {
    const element = frame.current;
    if (element) {
      setFit(Math.min(1, element.clientWidth / width));
    }
  }, [layout]);

  useLayoutEffect(() => {
    const worst = edges.find(({ tone }) => tone === "bad") ?? edges.find(({ tone }) => tone === "warn") ?? edges[0];
    const centre = layout.nodes.get(param("focus") ?? "") ?? layout.nodes.get(worst?.to.id ?? "");
    const element = frame.current;
    element?.scrollTo(
      (centre?.x ?? 0) * zoom - element.clientWidth / 2,
      (centre?.y ?? 0) * zoom - element.clientHeight / 2,
    );
  }, [layout, zoom]);

  const drag = (event: PointerEvent) => {
    if (event.pointerType === "mouse" && event.buttons === 1) {
      frame.current?.scrollBy(-event.movementX, -event.movementY);
    }
  };
  const zoomBy = (factor: number) => updateParams({ zoom: (zoom * factor).toFixed(2) });

  return (
    <div class="map">
      <div ref={frame} class="map-frame" onPointerMove={drag}>
        <div style={{ width: width * zoom, height: height * zoom }}>
          <div
            class={props.labelsAll ? "map-sheet" : "map-sheet dense"}
            style={{ width, height, transform: `scale(${zoom})` }}
          >
            <svg viewBox={`${-MARGIN} ${-MARGIN} ${width} ${height}`} aria-hidden="true">
              {["plain", "warn", "bad"].map((tone) => (
                <marker
                  id={`arrow-${tone}`}
                  class={tone}
                  viewBox="0 0 8 8"
                  refX="6"
                  refY="4"
                  markerWidth="9"
                  markerHeight="9"
                  markerUnits="userSpaceOnUse"
                  orient="auto"
                >
                  <path d="M0 0l8 4-8 4z" />
                </marker>
              ))}
              {drawn.map((edge) => (
                <path
                  class={`edge ${edge.tone} ${hoveredId ? (isHighlighted(edge) ? "near" : "far") : ""}`}
                  d={curveThrough(route(layout, edge))}
                  stroke-width={1 + 3 * Math.sqrt(edge.calls.perSecond / (busiest || 1))}
                  marker-end={`url(#arrow-${edge.tone})`}
                />
              ))}
            </svg>
            {drawn
              .filter((edge) => isHighlighted(edge) || (props.labelsAll && !hoveredId))
              .map((edge) => (
                <EdgeLabel edge={edge} at={labelPosition(layout, edge)} />
              ))}
            {nodes.map((node) => (
              <a
                class={`node ${toneOf(node, edges)} ${hoveredId && !near.has(node.id) ? "far" : ""}`}
                style={{ ...NODE, ...positionOf(layout.nodes.get(node.id)) }}
                href={linkHere({ focus: node.id, zoom: undefined, filter: undefined, page: undefined })}
                title={`${labelFor(KINDS, node.kind)} ${shortened(node.name)}`}
                aria-current={node.id === param("focus")}
                draggable={false}
                onPointerEnter={() => setHoveredId(node.id)}
                onPointerLeave={() => setHoveredId(undefined)}
                onFocus={() => setHoveredId(node.id)}
                onBlur={() => setHoveredId(undefined)}
              >
                <Icon name={ICONS[node.kind] ?? "server"} />
                <bdi class="clipped">{shortened(node.name, 60)}</bdi>
              </a>
            ))}
          </div>
        </div>
      </div>
      <div class="map-zoom">
        <IconButton icon="plus" label={t("Zoom in")} onClick={() => zoomBy(1.3)} />
        <IconButton icon="minus" label={t("Zoom out")} onClick={() => zoomBy(1 / 1.3)} />
      </div>
    </div>
  );
}

function EdgeLabel({ edge: { calls, tone, slower }, at }: { edge: MapEdge; at: Point | undefined }) {
  const failing = tone !== "plain" && (!slower || tone === "bad");
  return (
    <div class={`edge-label ${tone}`} style={positionOf(at)}>
      <span>{formatNumber(calls.perSecond)}/s</span>
      <span>
        {failing
          ? t("{share} fail", { share: formatShare(calls.failures / calls.count) })
          : `${slower ? "↑ " : ""}${formatOrDash(calls.meanMs, formatMs)}`}
      </span>
    </div>
  );
}

function toneOf(node: MapNode, edges: MapEdge[]): string {
  const tones = edges.filter(({ to }) => to.id === node.id).map(({ tone }) => tone);
  return tones.includes("bad") ? "bad" : tones.includes("warn") ? "warn" : "";
}

function positionOf(centre: Point | undefined): { left: number; top: number } {
  return { left: (centre?.x ?? 0) + MARGIN, top: (centre?.y ?? 0) + MARGIN };
}

function labelPosition(layout: Layout, edge: MapEdge): Point | undefined {
  const placed = layout.edges.get(idOf(edge));
  return placed?.label ?? placed?.points[Math.floor(placed.points.length / 2)];
}

/** Edges leave and enter at the nodes' sides, where the library would use whichever border is nearest. */
function route(layout: Layout, edge: MapEdge): Point[] {
  const points = layout.edges.get(idOf(edge))?.points ?? [];
  const [from, to] = [layout.nodes.get(edge.from.id), layout.nodes.get(edge.to.id)];
  if (!from || !to || from.x === to.x) {
    return points;
  }
  const side = (Math.sign(to.x - from.x) * NODE.width) / 2;
  return [{ x: from.x + side, y: from.y }, ...points.slice(1, -1), { x: to.x - side, y: to.y }];
}

function curveThrough(points: Point[]): string {
  return points
    .map(({ x, y }, index) => {
      const before = points[index - 1];
      const middle = ((before?.x ?? 0) + x) / 2;
      return before ? `C${middle} ${before.y} ${middle} ${y} ${x} ${y}` : `M${x} ${y}`;
    })
    .join("");
}
