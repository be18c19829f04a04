import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { formatMs } from "../i18n/numbers";
import { t } from "../i18n/translate";
import { Icon } from "../ui/Icon";
import { Badge, shortened } from "../ui/Text";
import { colourOf, type SpanNode, type SpanTree } from "./spanTree";

/** Rows are all this high, so that only those in view need be drawn. */
const ROW_PX = 28;
const ROWS_DRAWN = 80;
const ROWS_ABOVE = 10;
const INDENT_PX = 12;
const MAX_INDENTS = 14;

interface Props {
  spanTree: SpanTree;
  rows: SpanNode[];
  selected: SpanNode | undefined;
  closed: Set<string>;
  onSelect(node: SpanNode): void;
  onToggle(node: SpanNode): void;
}

export function Waterfall(props: Props) {
  const { spanTree, rows, selected, closed } = props;
  const scroller = useRef<HTMLDivElement>(null);
  const [topRow, setTopRow] = useState(0);
  const first = Math.max(0, Math.min(topRow - ROWS_ABOVE, rows.length - ROWS_DRAWN));
  const selectedIndex = selected ? rows.indexOf(selected) : -1;

  useLayoutEffect(() => {
    const element = scroller.current;
    if (element && selectedIndex >= 0) {
      const top = selectedIndex * ROW_PX;
      const margin = Math.min(3 * ROW_PX, element.clientHeight / 3);
      element.scrollTop = Math.max(Math.min(element.scrollTop, top), top + ROW_PX + margin - element.clientHeight);
    }
  }, [selected]);

  const onKeyDown = (event: KeyboardEvent) => {
    const moves: Record<string, number> = {
      ArrowDown: 1,
      ArrowUp: -1,
      PageDown: 20,
      PageUp: -20,
      End: Infinity,
      Home: -Infinity,
    };
    const sideways = event.key === "ArrowLeft" || event.key === "ArrowRight";
    const move = moves[event.key];
    if (event.altKey || event.metaKey || (move === undefined && !sideways)) {
      return;
    }
    event.preventDefault();
    if (sideways && selected?.children.length && closed.has(selected.key) === (event.key === "ArrowRight")) {
      props.onToggle(selected);
      return;
    }
    const next =
      event.key === "ArrowLeft"
        ? selected?.parent
        : rows[Math.max(0, Math.min(rows.length - 1, selectedIndex + (move ?? 1)))];
    if (next) {
      props.onSelect(next);
    }
  };

  return (
    <div class="waterfall">
      <div class="ruler" aria-hidden="true">
        <span>{t("Call")}</span>
        <span>{t("Duration")}</span>
        <span class="self">{t("Self")}</span>
        <div>
          {[0, 0.5, 1].map((share) => (
            <span>{formatMs(share * spanTree.durationMs)}</span>
          ))}
        </div>
      </div>
      <div
        ref={scroller}
        class="calls"
        role="tree"
        tabIndex={0}
        aria-label={t("Waterfall")}
        aria-activedescendant={
          selected && selectedIndex >= first && selectedIndex < first + ROWS_DRAWN ? `call-${selected.key}` : undefined
        }
        onScroll={(event) => setTopRow(Math.floor(event.currentTarget.scrollTop / ROW_PX))}
        onKeyDown={onKeyDown}
      >
        <div role="none" style={{ height: rows.length * ROW_PX, paddingTop: first * ROW_PX }}>
          {rows.slice(first, first + ROWS_DRAWN).map((node) => (
            <SpanRow key={node.key} node={node} {...props} />
          ))}
        </div>
      </div>
    </div>
  );
}

function SpanRow({ node, spanTree, selected, closed, onSelect, onToggle }: Props & { node: SpanNode }) {
  const { span, tree } = node;
  const percent = (ms: number) => `${(100 * ms) / (spanTree.durationMs || 1)}%`;
  const opens = node.children.length > 0;
  const timed = span.kind === "transaction";
  return (
    <div
      id={`call-${node.key}`}
      class={span.failed ? "call failed" : "call"}
      role="treeitem"
      aria-level={node.depth + 1}
      aria-selected={node === selected}
      aria-expanded={opens ? !closed.has(node.key) : undefined}
      style={{ height: ROW_PX, "--service": colourOf(spanTree, tree.domain) }}
      onClick={() => onSelect(node)}
    >
      <div class="call-name" style={{ paddingLeft: Math.min(node.depth, MAX_INDENTS) * INDENT_PX }}>
        <span class="twisty" onClick={opens ? () => onToggle(node) : undefined}>
          {opens && <Icon name="down" />}
        </span>
        {span.failed && (
          <span role="img" aria-label={t("Failed")}>
            <Icon name="warning" />
          </span>
        )}
        {span.sampledMs !== undefined && (
          <span role="img" aria-label={t("Flame graph")}>
            <Icon name="flame" />
          </span>
        )}
        {span.blocked && <Badge tone="warn">{t("Blocked")}</Badge>}
        {node.missing.length > 0 && <Badge tone="warn">{t("missing part")}</Badge>}
        <span class="clipped">
          {tree.domain !== node.parent?.tree.domain && <bdi class="service">{shortened(tree.domain, 40)}</bdi>}
          <bdi class="type">{shortened(span.type, 40)}</bdi>
          <bdi>{shortened(span.name, 200)}</bdi>
        </span>
      </div>
      <span>{timed && formatMs(span.durationMs ?? 0)}</span>
      <span class="self">{span.selfMs !== undefined && formatMs(span.selfMs)}</span>
      <div class="track">
        <i
          class={timed ? (span.criticalMs === undefined ? "bar" : "bar critical") : "dot"}
          style={{
            left: percent(node.start - spanTree.start),
            width: timed ? percent(span.durationMs ?? 0) : undefined,
          }}
        />
      </div>
    </div>
  );
}
