import type { Completeness } from "../api/generated";
import { CAVEATS } from "../i18n/labels";
import { formatRange, formatTime } from "../i18n/times";
import { labelFor, t } from "../i18n/translate";
import type { Range } from "../state/range";
import { Icon } from "./Icon";

export function reasonsOf(completeness: Completeness): string {
  return [...new Set(completeness.reasons.map(inBrief))].join("; ");
}

/** `withCoverage` adds the range. */
function inBrief({ reason, range }: Completeness["reasons"][number] & { range?: Range }): string {
  if (range && reason === "widened") {
    return t("the range was widened to whole hours: {range}", { range: formatRange(range) });
  }
  return range && reason === "beforeRecords"
    ? t("there is no data before {time}", { time: formatTime(range.from, "minute") })
    : labelFor(CAVEATS, reason);
}

/** Says why the numbers below it are not exact. It expands to show the server's messages. */
export function Caveats({ of, earlier }: { of: Completeness | undefined; earlier?: true }) {
  if (!of || of.exact) {
    return null;
  }
  const verdict = of.complete ? t("Approximate") : t("Incomplete");
  return (
    <details class={`notice caveats ${of.complete ? "plain" : "warn"}`}>
      <summary>
        <Icon name={of.complete ? "info" : "warning"} />
        <span>
          <strong>{earlier ? `${t("Baseline")} · ${verdict}` : verdict}</strong> {reasonsOf(of)}
        </span>
        <Icon name="down" />
      </summary>
      <ul lang="en">
        {of.reasons.map(({ message }) => (
          <li>{message}</li>
        ))}
      </ul>
    </details>
  );
}

/** Goes beside a single number that may lack calls. */
export function IncompleteMark({ of }: { of: Completeness }) {
  const label = `${t("Incomplete")}: ${reasonsOf(of)}`;
  return of.complete ? null : (
    <span class="incomplete-mark" role="img" aria-label={label} title={label}>
      <Icon name="warning" />
    </span>
  );
}
