declare module "*.css";

/** The part of dagre that the service map uses. The library has no types of its own. */
declare module "dagre/dist/dagre.js" {
  interface Point {
    x: number;
    y: number;
  }

  interface Size {
    width: number;
    height: number;
  }

  class Graph {
    setGraph(options: { rankdir: "LR"; nodesep: number; ranksep: number; edgesep: number; ranker: string }): void;
    setNode(id: string, size: Size): void;
    setEdge(from: string, to: string, label: Size & { labelpos: "c" }): void;
    graph(): Size;
    node(id: string): Point;
    edge(from: string, to: string): Partial<Point> & { points: Point[] };
  }

  const dagre: { graphlib: { Graph: typeof Graph }; layout(graph: Graph): void };
  export default dagre;
}
