import type { ComponentChildren } from "preact";
import type { Completeness } from "../api/reports";
import { formatRange, formatTime } from "../text/times";
import { t, wordFor } from "../text/translate";
import { CAVEATS } from "../text/words";
import { Icon } from "./Icon";
import type { Tone } from "./Text";

export function reasonsOf(completeness: Completeness): string {
  return [...new Set(completeness.reasons.map(inBrief))].join("; ");
}

function inBrief({ reason, range }: Completeness["reasons"][number]): string {
  if (range && reason === "widened") {
    return t("this covers the whole hours {range}", { range: formatRange(range) });
  }
  return range && reason === "beforeRecords"
    ? t("the records begin only at {time}", { time: formatTime(range.from, "minute") })
    : wordFor(CAVEATS, reason);
}

/** Says why the numbers below it are not exact. It opens to the server's own account. */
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
          <strong>{earlier ? `${t("Earlier range")} · ${verdict}` : verdict}</strong> {reasonsOf(of)}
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

export function Notice({ tone, children }: { tone: Tone; children: ComponentChildren }) {
  return (
    <div class={`notice ${tone}`} role={tone === "bad" ? "alert" : "status"}>
      <Icon name={tone === "good" ? "check" : tone === "plain" ? "info" : "warning"} />
      <div>{children}</div>
    </div>
  );
}
