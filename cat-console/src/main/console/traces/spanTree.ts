import type { Span, Trace, Tree } from "../api/generated";

/** A span, linked to its parent and children across all the message trees of a trace. */
export interface SpanNode {
  key: string;
  tree: Tree;
  span: Span;
  parent: SpanNode | undefined;
  children: SpanNode[];
  depth: number;
  /** On the first host's clock. */
  start: number;
  /** The clock skew adjustment that puts the span inside its caller. */
  skewMs: number;
  missing: Trace["missing"][number][];
  /** The events that only name the span's peer. */
  notes: Span[];
}

export interface SpanTree {
  /** In depth-first order. */
  nodes: SpanNode[];
  byKey: Map<string, SpanNode>;
  start: number;
  durationMs: number;
  /** In the order of their colours. */
  services: string[];
}

const PEER_EVENT_TYPES = /^(Pigeon)?(Call|Service)\.(app|client)$|^SQL\.(Database|Method)$|\.server$/;

export function keyAt({ tree, span }: { tree: number; span: number }): string {
  return `${tree}.${span}`;
}

export function spanTreeOf(trace: Trace): SpanTree {
  const byKey = new Map<string, SpanNode>();
  const roots = trace.trees.map((tree, index) => nest(tree, index, byKey));
  const tops: SpanNode[] = [];
  trace.trees.forEach(({ parent }, index) => {
    const above = parent ? byKey.get(keyAt(parent)) : undefined;
    for (const root of roots[index] ?? []) {
      root.parent = above;
      (above?.children ?? tops).push(root);
    }
  });
  trace.missing.forEach((missing) => byKey.get(keyAt(missing))?.missing.push(missing));

  byKey.forEach(foldLinkEvents);

  const nodes = inOrder(tops.sort((a, b) => a.start - b.start));
  const start = nodes.reduce((least, node) => Math.min(least, node.start), Infinity);
  const end = nodes.reduce((most, node) => Math.max(most, node.start + (node.span.durationMs ?? 0)), start);
  return {
    nodes,
    byKey,
    start,
    durationMs: end - start,
    services: [...new Set(nodes.map((node) => node.tree.domain))],
  };
}

function nest(tree: Tree, index: number, byKey: Map<string, SpanNode>): SpanNode[] {
  const roots: SpanNode[] = [];
  const open: SpanNode[] = [];
  tree.spans.forEach((span, spanIndex) => {
    while ((open.at(-1)?.span.depth ?? -1) >= span.depth) {
      open.pop();
    }
    const parent = open.at(-1);
    const key = keyAt({ tree: index, span: spanIndex });
    const node: SpanNode = {
      key,
      tree,
      span,
      parent,
      children: [],
      depth: 0,
      start: span.start,
      skewMs: 0,
      missing: [],
      notes: [],
    };
    (parent?.children ?? roots).push(node);
    open.push(node);
    byKey.set(key, node);
  });
  return roots;
}

/** Peer events become the span's notes, and a RemoteCall event is replaced by the tree that it links to. */
function foldLinkEvents(node: SpanNode): void {
  node.children = node.children.flatMap((child) => {
    const { kind, type, failed } = child.span;
    if (kind !== "event" || failed || child.missing.length > 0) {
      return [child];
    }
    if (type === "RemoteCall" && child.children.length > 0) {
      child.children.forEach((linked) => {
        linked.parent = node;
      });
      return child.children;
    }
    if (PEER_EVENT_TYPES.test(type) && child.children.length === 0) {
      node.notes.push(child.span);
      return [];
    }
    return [child];
  });
}

/** Without recursion, as a trace can be thousands deep. */
function inOrder(tops: SpanNode[]): SpanNode[] {
  const nodes: SpanNode[] = [];
  const waiting = tops.toReversed();
  for (let node = waiting.pop(); node; node = waiting.pop()) {
    const { parent } = node;
    node.depth = parent ? parent.depth + 1 : 0;
    node.skewMs = parent && parent.tree.host !== node.tree.host ? skewAdjustment(node, parent) : (parent?.skewMs ?? 0);
    node.start = node.span.start + node.skewMs;
    nodes.push(node);
    node.children.toReversed().forEach((child) => waiting.push(child));
  }
  return nodes;
}

function skewAdjustment({ span, tree }: SpanNode, caller: SpanNode): number {
  const room = (caller.span.durationMs ?? 0) - (span.durationMs ?? 0);
  const lead = span.start - caller.start;
  // Starts are known only to the millisecond. A message that waited in a queue may well begin after its sender ended.
  const believable =
    lead >= -1 && (lead <= Math.max(0, room) + 1 || tree.parent?.relation !== "call" || span.type === "Queue.receive");
  return believable ? 0 : Math.max(0, room) / 2 - lead;
}

export function ancestorsOf(node: SpanNode): SpanNode[] {
  const above: SpanNode[] = [];
  for (let parent = node.parent; parent; parent = parent.parent) {
    above.push(parent);
  }
  return above;
}

/** The wanted spans and their ancestors, except those under a collapsed span. */
export function visibleNodes(nodes: SpanNode[], wanted: (node: SpanNode) => boolean, closed: Set<string>): SpanNode[] {
  const kept = new Set<SpanNode>();
  for (const node of nodes.filter(wanted)) {
    for (let one: SpanNode | undefined = node; one && !kept.has(one); one = one.parent) {
      kept.add(one);
    }
  }
  let closedAtDepth = Infinity;
  return nodes.filter((node) => {
    if (node.depth > closedAtDepth) {
      return false;
    }
    closedAtDepth = closed.has(node.key) ? node.depth : Infinity;
    return kept.has(node);
  });
}

export function colourOf(spanTree: SpanTree, service: string): string {
  return `var(--series-${(spanTree.services.indexOf(service) % 8) + 1})`;
}
