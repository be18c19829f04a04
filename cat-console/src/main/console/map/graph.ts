import type { DependencyFigures } from "../api/generated";
import { dimensionOf, type Row } from "../reports/api";
import { FAILED_SHARE } from "../reports/figures";
import type { Tone } from "../ui/Text";

/** An edge is marked once its mean is this many times what it was in the range before, and so much more. */
const SLOWER_BY_FACTOR = 1.5;
const SLOWER_BY_MS = 10;

export interface MapNode {
  id: string;
  kind: string;
  name: string;
}

export interface MapEdge {
  from: MapNode;
  to: MapNode;
  calls: Row<DependencyFigures>;
  tone: Tone;
  slower: boolean;
}

export function nodeOf(kind: string, name: string): MapNode {
  return { id: `${kind}:${name}`, kind, name };
}

export function edgesOf(rows: Row<DependencyFigures>[]): MapEdge[] {
  return rows
    .filter((calls) => calls.count > 0)
    .map((calls) => {
      const kind = dimensionOf(calls, "kind");
      const [now, before] = [calls.meanMs ?? 0, calls.earlier?.meanMs ?? Infinity];
      const slower = now >= before * SLOWER_BY_FACTOR && now >= before + SLOWER_BY_MS;
      const failing = FAILED_SHARE.tone?.(calls.failures / calls.count) ?? "plain";
      return {
        from: nodeOf(kind === "consumer" ? "queue" : "service", dimensionOf(calls, "caller")),
        to: nodeOf(kind === "consumer" ? "service" : kind, dimensionOf(calls, "callee")),
        calls,
        tone: failing === "plain" && slower ? "warn" : failing,
        slower,
      };
    });
}

export function nodesOf(edges: MapEdge[]): MapNode[] {
  const nodes = new Map(edges.flatMap(({ from, to }) => [from, to]).map((node) => [node.id, node]));
  return [...nodes.values()].sort((a, b) => a.id.localeCompare(b.id));
}

export function touches({ from, to }: MapEdge, id: string | undefined): boolean {
  return from.id === id || to.id === id;
}

export function idOf({ from, to }: MapEdge): string {
  return JSON.stringify([from.id, to.id]);
}
