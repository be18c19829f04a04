import { useEffect, useRef, useState } from "preact/hooks";
import type uPlot from "uplot";
import { formatRange } from "../i18n/times";
import { t } from "../i18n/translate";
import { usePageView } from "../state/pageView";
import { fixedTo, type Range } from "../state/range";
import { linkHere } from "../state/route";
import { Icon, IconButton } from "../ui/Icon";

const MIN_DRAG_PX = 6;

/** The steps that the viewer has dragged across. uPlot's own dragging knows only the mouse, and this takes a finger too. */
export function useBrush(
  plot: uPlot | undefined,
  endOf: (step: number) => number,
): { range: Range | undefined; clear(): void } {
  const [range, setRange] = useState<Range>();
  const latestEndOf = useRef(endOf);
  latestEndOf.current = endOf;
  const shade = (left: number, width: number) =>
    plot?.setSelect({ left, width, top: 0, height: plot.over.clientHeight }, false);
  const clear = () => {
    shade(0, 0);
    setRange(undefined);
  };

  useEffect(() => {
    if (!plot) {
      return undefined;
    }
    const { over } = plot;
    let start: number | undefined;
    const xOf = (event: PointerEvent) =>
      Math.min(over.clientWidth, Math.max(0, event.clientX - over.getBoundingClientRect().left));
    const timeAt = (x: number) => plot.data[0][plot.posToIdx(x)] ?? 0;

    over.onpointerdown = (event) => {
      clear();
      start = event.button === 0 ? xOf(event) : undefined;
      over.setPointerCapture(event.pointerId);
    };
    over.onpointermove = (event) => {
      if (start !== undefined) {
        shade(Math.min(start, xOf(event)), Math.abs(xOf(event) - start));
      }
    };
    over.onpointerup = over.onpointercancel = (event) => {
      const end = xOf(event);
      if (event.type === "pointerup" && start !== undefined && Math.abs(end - start) >= MIN_DRAG_PX) {
        setRange({ from: timeAt(Math.min(start, end)), to: latestEndOf.current(plot.posToIdx(Math.max(start, end))) });
      } else {
        clear();
      }
      start = undefined;
    };
    return undefined;
  }, [plot]);

  return { range, clear };
}

export function RangeMenu({ range, onClose }: { range: Range; onClose(): void }) {
  const page = usePageView();
  const first = useRef<HTMLAnchorElement>(null);
  useEffect(() => first.current?.focus({ preventScroll: true }), []);
  return (
    <div class="range-menu" onKeyDown={(event) => event.key === "Escape" && onClose()}>
      <span>{formatRange(range)}</span>
      <IconButton icon="close" label={t("Close")} onClick={onClose} />
      <div class="actions">
        <a ref={first} class="button" href={linkHere(fixedTo(range))} onClick={onClose}>
          <Icon name="search" />
          {t("Zoom in")}
        </a>
        <a
          class="button primary"
          href={page.linkTo(page.param("service") ? "changes" : "diagnosis", fixedTo(range))}
          onClick={onClose}
        >
          <Icon name="changes" />
          {t("What changed?")}
        </a>
      </div>
    </div>
  );
}
