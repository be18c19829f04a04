import { useMemo } from "preact/hooks";
import { shortened } from "../parts/Text";
import { formatCount, formatMs, formatShare } from "../text/numbers";
import { t } from "../text/translate";
import { type Call, colourOf, type Outline } from "./outline";

const MOST_LISTED = 3;

interface Wait {
  /** The longest of the calls. */
  call: Call;
  times: number;
  ms: number;
}

export function LongestWaits({ outline, linkTo }: { outline: Outline; linkTo(call: Call): string }) {
  const waits = useMemo(() => waitsIn(outline), [outline]);
  const wholeMs = waits.reduce((sum, { ms }) => sum + ms, 0);
  return (
    waits.length > 1 && (
      <ol class="longest" aria-label={t("Where the time went")}>
        {waits.slice(0, MOST_LISTED).map(({ call, times, ms }) => (
          <li>
            <a href={linkTo(call)} style={{ "--service": colourOf(outline, call.tree.domain) }}>
              <span>
                <strong>{formatMs(ms)}</strong> {t("{share} of the wait", { share: formatShare(ms / wholeMs) })}
                {times > 1 && ` · ×${formatCount(times)}`}
              </span>
              <span class="clipped">
                <bdi class="service">{shortened(call.tree.domain, 40)}</bdi>
                <bdi class="type">{shortened(call.span.type, 40)}</bdi>
                <bdi>{shortened(call.span.name, 200)}</bdi>
              </span>
            </a>
          </li>
        ))}
      </ol>
    )
  );
}

/** Calls of one name are added up, so that a quick statement run a hundred times stands out. */
function waitsIn({ calls }: Outline): Wait[] {
  const msOf = (call: Call) => call.span.criticalMs ?? 0;
  const byName = Map.groupBy(calls.filter(msOf), ({ tree, span }) =>
    JSON.stringify([tree.domain, span.type, span.name]),
  );
  return [...byName.values()]
    .map((alike) => ({
      call: alike.reduce((longest, call) => (msOf(call) > msOf(longest) ? call : longest)),
      times: alike.length,
      ms: alike.reduce((sum, call) => sum + msOf(call), 0),
    }))
    .sort((a, b) => b.ms - a.ms);
}
