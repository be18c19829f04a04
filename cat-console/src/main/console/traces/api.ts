import type { Trace } from "../api/generated";
import { get } from "../api/http";
import type { Focus } from "./links";

/** Joins a large trace's pages. If a tree arrives between two of them the span indexes shift, and it starts again. */
export async function loadTrace(id: string, focus: Focus, signal: AbortSignal): Promise<Trace> {
  const path = `traces/${encodeURIComponent(id)}`;
  const trace = await get<Trace>(path, focus, signal);
  for (let skip = trace.nextSkip; skip !== null; ) {
    const page = await get<Trace>(path, { skip }, signal);
    if (page.trees.length !== trace.trees.length) {
      return loadTrace(id, focus, signal);
    }
    trace.trees.forEach((tree, index) => {
      const more = page.trees[index];
      tree.spans = tree.spans.concat(more?.spans ?? []);
      if (more?.resource !== undefined) {
        tree.resource ??= (trace.resources?.length ?? 0) + more.resource;
      }
    });
    trace.resources = [...(trace.resources ?? []), ...(page.resources ?? [])];
    skip = page.nextSkip;
  }
  return trace;
}
