import dagre from "dagre/dist/dagre.js";
import { idOf, type MapEdge, type MapNode } from "./graph";

export interface Point {
  x: number;
  y: number;
}

export interface Size {
  width: number;
  height: number;
}

export interface Layout extends Size {
  /** Their centres. */
  nodes: Map<string, Point>;
  edges: Map<string, { points: Point[]; label: Point | undefined }>;
}

/** With more edges, the network-simplex ranker takes seconds. */
const MAX_EDGES_FOR_SIMPLEX = 150;

/** Callers go to the left of what they call. This module is loaded only for the map. */
export function layOut(nodes: MapNode[], edges: MapEdge[], node: Size, label: Size): Layout {
  const graph = new dagre.graphlib.Graph();
  const ranker = edges.length > MAX_EDGES_FOR_SIMPLEX ? "tight-tree" : "network-simplex";
  graph.setGraph({
    rankdir: "LR",
    nodesep: 12,
    edgesep: label.height > 0 ? 10 : 3,
    ranksep: label.width > 0 ? 44 : 72,
    ranker,
  });
  nodes.forEach(({ id }) => graph.setNode(id, { ...node }));
  edges.forEach(({ from, to }) => graph.setEdge(from.id, to.id, { ...label, labelpos: "c" }));
  dagre.layout(graph);
  return {
    width: graph.graph().width,
    height: graph.graph().height,
    nodes: new Map(nodes.map(({ id }) => [id, graph.node(id)])),
    edges: new Map(
      edges.map((edge) => {
        const { points, x, y } = graph.edge(edge.from.id, edge.to.id);
        return [idOf(edge), { points, label: x === undefined || y === undefined ? undefined : { x, y } }];
      }),
    ),
  };
}
