import type { Profile, ProfileStack } from "../api/generated";

export type State = ProfileStack["state"];

/** One frame under one path of callers. */
export interface FlameNode {
  /** Empty for the root, and for a run of frameworks' frames. */
  name: string;
  parent: FlameNode | undefined;
  children: Map<string, FlameNode>;
  framework: boolean;
  ms: number;
  /** The other profile's time, scaled to be comparable. */
  earlierMs: number;
  byState: Record<State, number>;
}

export interface Box {
  node: FlameNode;
  depth: number;
  /** Shares of the graph's width. */
  left: number;
  width: number;
}

/** Narrower boxes could not be seen, and there may be a million. */
const LEAST_WIDTH = 0.002;

export function flameTreeOf(profile: Profile, fold: boolean, earlier?: Profile, earlierScale = 1): FlameNode {
  const root = newNode("", true, undefined);
  const add = (from: Profile, count: (node: FlameNode, stack: ProfileStack) => void) => {
    for (const stack of from.stacks) {
      let node = root;
      count(node, stack);
      for (const { name, framework } of framesOf(from, stack, fold)) {
        const child = node.children.get(name) ?? newNode(name, framework, node);
        node.children.set(name, child);
        node = child;
        count(node, stack);
      }
    }
  };
  add(profile, (node, { ms, state }) => {
    node.ms += ms;
    node.byState[state] += ms;
  });
  if (earlier) {
    add(earlier, (node, { ms }) => {
      node.earlierMs += ms * earlierScale;
    });
  }
  return root;
}

function newNode(name: string, framework: boolean, parent: FlameNode | undefined): FlameNode {
  const byState = { running: 0, waiting: 0, blocked: 0 };
  return { name, parent, children: new Map(), framework, ms: 0, earlierMs: 0, byState };
}

/** Folded, a run of frameworks' frames is one. The last run keeps the name of the method that the application called. */
function framesOf(profile: Profile, stack: ProfileStack, fold: boolean): Profile["frames"][number][] {
  const frames = stack.frames.flatMap((index) => profile.frames[index] ?? []);
  const own = frames.map(({ framework }) => framework).lastIndexOf(false);
  if (!fold || own < 0) {
    return frames;
  }
  return frames
    .slice(0, own + 2)
    .filter(({ framework }, at) => !framework || !frames[at - 1]?.framework)
    .map((frame, at, kept) => (frame.framework && at < kept.length - 1 ? { ...frame, name: "" } : frame));
}

/** The top's callers take the whole width above it. */
export function boxesUnder(top: FlameNode): Box[] {
  const callers: FlameNode[] = [];
  for (let above = top.parent; above; above = above.parent) {
    callers.unshift(above);
  }
  const boxes = callers.map((node, depth) => ({ node, depth, left: 0, width: 1 }));
  const place = (node: FlameNode, depth: number, left: number) => {
    const width = node.ms / top.ms;
    if (width >= LEAST_WIDTH) {
      boxes.push({ node, depth, left, width });
      let next = left;
      for (const child of [...node.children.values()].sort((one, other) => other.ms - one.ms)) {
        place(child, depth + 1, next);
        next += child.ms / top.ms;
      }
    }
  };
  place(top, callers.length, 0);
  return boxes;
}

/** A method that calls itself counts once. */
export function timeMatching(node: FlameNode, matches: (node: FlameNode) => boolean): number {
  return matches(node)
    ? node.ms
    : [...node.children.values()].reduce((sum, one) => sum + timeMatching(one, matches), 0);
}

/** The class and the method, without the package. */
export function shortName(method: string): string {
  return method.split(".").slice(-2).join(".");
}
