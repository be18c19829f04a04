import { useMemo } from "preact/hooks";
import { formatCount, formatMs, formatShare } from "../i18n/numbers";
import { t } from "../i18n/translate";
import { shortened } from "../ui/Text";
import { colourOf, type SpanNode, type SpanTree } from "./spanTree";

const MAX_LISTED = 3;

interface Wait {
  /** The longest of the calls. */
  node: SpanNode;
  times: number;
  ms: number;
}

export function CriticalPathSummary({ spanTree, linkTo }: { spanTree: SpanTree; linkTo(node: SpanNode): string }) {
  const waits = useMemo(() => waitsIn(spanTree), [spanTree]);
  const wholeMs = waits.reduce((sum, { ms }) => sum + ms, 0);
  return (
    waits.length > 1 && (
      <ol class="longest" aria-label={t("Where the time went")}>
        {waits.slice(0, MAX_LISTED).map(({ node, times, ms }) => (
          <li>
            <a href={linkTo(node)} style={{ "--service": colourOf(spanTree, node.tree.domain) }}>
              <span>
                <strong>{formatMs(ms)}</strong>{" "}
                {t("{share} of the critical path", { share: formatShare(ms / wholeMs) })}
                {times > 1 && ` · ×${formatCount(times)}`}
              </span>
              <span class="clipped">
                <bdi class="service">{shortened(node.tree.domain, 40)}</bdi>
                <bdi class="type">{shortened(node.span.type, 40)}</bdi>
                <bdi>{shortened(node.span.name, 200)}</bdi>
              </span>
            </a>
          </li>
        ))}
      </ol>
    )
  );
}

/** Calls of one name are added up, so that a quick statement run a hundred times stands out. */
function waitsIn({ nodes }: SpanTree): Wait[] {
  const msOf = (node: SpanNode) => node.span.criticalMs ?? 0;
  const byName = Map.groupBy(nodes.filter(msOf), ({ tree, span }) =>
    JSON.stringify([tree.domain, span.type, span.name]),
  );
  return [...byName.values()]
    .map((alike) => ({
      node: alike.reduce((longest, node) => (msOf(node) > msOf(longest) ? node : longest)),
      times: alike.length,
      ms: alike.reduce((sum, node) => sum + msOf(node), 0),
    }))
    .sort((a, b) => b.ms - a.ms);
}
