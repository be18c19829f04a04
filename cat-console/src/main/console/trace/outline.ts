import type { MissingTree, Span, SpanPlace, Trace, Tree } from "../api/traces";

/** A span in its place among all the trees of a trace. */
export interface Call {
  key: string;
  tree: Tree;
  span: Span;
  parent: Call | undefined;
  children: Call[];
  depth: number;
  /** On the first host's clock. */
  start: number;
  /** How far it was moved to lie inside its caller, whose clock disagrees. */
  movedMs: number;
  missing: MissingTree[];
  /** The events that only say whom it called. */
  notes: Span[];
}

export interface Outline {
  /** Each call comes before those under it. */
  calls: Call[];
  byKey: Map<string, Call>;
  start: number;
  durationMs: number;
  /** In the order of their colours. */
  services: string[];
}

const NAMES_THE_OTHER_END = /^(Pigeon)?(Call|Service)\.(app|client)$|^SQL\.(Database|Method)$|\.server$/;

export function keyAt({ tree, span }: SpanPlace): string {
  return `${tree}.${span}`;
}

export function outlineOf(trace: Trace): Outline {
  const byKey = new Map<string, Call>();
  const roots = trace.trees.map((tree, index) => nest(tree, index, byKey));
  const tops: Call[] = [];
  trace.trees.forEach(({ parent }, index) => {
    const above = parent ? byKey.get(keyAt(parent)) : undefined;
    for (const root of roots[index] ?? []) {
      root.parent = above;
      (above?.children ?? tops).push(root);
    }
  });
  trace.missing.forEach((missing) => byKey.get(keyAt(missing))?.missing.push(missing));

  byKey.forEach(foldPlumbing);

  const calls = inOrder(tops.sort((a, b) => a.start - b.start));
  const start = calls.reduce((least, call) => Math.min(least, call.start), Infinity);
  const end = calls.reduce((most, call) => Math.max(most, call.start + (call.span.durationMs ?? 0)), start);
  return {
    calls,
    byKey,
    start,
    durationMs: end - start,
    services: [...new Set(calls.map((call) => call.tree.domain))],
  };
}

function nest(tree: Tree, index: number, byKey: Map<string, Call>): Call[] {
  const roots: Call[] = [];
  const open: Call[] = [];
  tree.spans.forEach((span, place) => {
    while ((open.at(-1)?.span.depth ?? -1) >= span.depth) {
      open.pop();
    }
    const parent = open.at(-1);
    const key = keyAt({ tree: index, span: place });
    const call: Call = {
      key,
      tree,
      span,
      parent,
      children: [],
      depth: 0,
      start: span.start,
      movedMs: 0,
      missing: [],
      notes: [],
    };
    (parent?.children ?? roots).push(call);
    open.push(call);
    byKey.set(key, call);
  });
  return roots;
}

/** Events that name a call's other end become its notes, and a link makes way for the tree that it leads to. */
function foldPlumbing(call: Call): void {
  call.children = call.children.flatMap((child) => {
    const { kind, type, failed } = child.span;
    if (kind !== "event" || failed || child.missing.length > 0) {
      return [child];
    }
    if (type === "RemoteCall" && child.children.length > 0) {
      child.children.forEach((linked) => {
        linked.parent = call;
      });
      return child.children;
    }
    if (NAMES_THE_OTHER_END.test(type) && child.children.length === 0) {
      call.notes.push(child.span);
      return [];
    }
    return [child];
  });
}

/** Without recursion, as a trace can be thousands deep. */
function inOrder(tops: Call[]): Call[] {
  const calls: Call[] = [];
  const waiting = tops.toReversed();
  for (let call = waiting.pop(); call; call = waiting.pop()) {
    const { parent } = call;
    call.depth = parent ? parent.depth + 1 : 0;
    call.movedMs =
      parent && parent.tree.host !== call.tree.host ? moveIntoCaller(call, parent) : (parent?.movedMs ?? 0);
    call.start = call.span.start + call.movedMs;
    calls.push(call);
    call.children.toReversed().forEach((child) => waiting.push(child));
  }
  return calls;
}

function moveIntoCaller({ span, tree }: Call, caller: Call): number {
  const room = (caller.span.durationMs ?? 0) - (span.durationMs ?? 0);
  const lead = span.start - caller.start;
  // Starts are known only to the millisecond. A message that waited in a queue may well begin after its sender ended.
  const believable =
    lead >= -1 && (lead <= Math.max(0, room) + 1 || tree.parent?.relation !== "call" || span.type === "Queue.receive");
  return believable ? 0 : Math.max(0, room) / 2 - lead;
}

export function ancestorsOf(call: Call): Call[] {
  const above: Call[] = [];
  for (let parent = call.parent; parent; parent = parent.parent) {
    above.push(parent);
  }
  return above;
}

/** The calls that are wanted, with those above them, but for all under a closed one. */
export function visibleCalls(calls: Call[], wanted: (call: Call) => boolean, closed: Set<string>): Call[] {
  const kept = new Set<Call>();
  for (const call of calls.filter(wanted)) {
    for (let one: Call | undefined = call; one && !kept.has(one); one = one.parent) {
      kept.add(one);
    }
  }
  let closedAtDepth = Infinity;
  return calls.filter((call) => {
    if (call.depth > closedAtDepth) {
      return false;
    }
    closedAtDepth = closed.has(call.key) ? call.depth : Infinity;
    return kept.has(call);
  });
}

export function colourOf(outline: Outline, service: string): string {
  return `var(--series-${(outline.services.indexOf(service) % 8) + 1})`;
}
