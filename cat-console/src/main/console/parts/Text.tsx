import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { formatAgo, formatTime } from "../text/times";
import { t } from "../text/translate";
import { IconButton } from "./Icon";

const MOST_ON_A_LINE = 300;

export type Tone = "bad" | "warn" | "good" | "plain";

export function shortened(text: string, most = MOST_ON_A_LINE): string {
  return text.length <= most ? text : `${[...text.slice(0, most + 1)].slice(0, -1).join("")}…`;
}

/** Users' text on one line, however long it is and whichever way it runs. */
export function Clipped({ text, href }: { text: string; href?: string | undefined }) {
  const shown = text === "" ? <i>{t("(empty)")}</i> : shortened(text);
  return (
    <bdi class="clipped" title={shown === text && text.length < 24 ? undefined : shortened(text, 1000)}>
      {href ? <a href={href}>{shown}</a> : shown}
    </bdi>
  );
}

export function Badge({ tone = "plain", children }: { tone?: Tone; children: ComponentChildren }) {
  return <span class={`badge ${tone}`}>{children}</span>;
}

export function Ago({ time }: { time: number }) {
  return (
    <time dateTime={new Date(time).toISOString()} title={formatTime(time, "second")}>
      {formatAgo(time)}
    </time>
  );
}

/** Whole, with its line breaks: a stack, a statement or a snippet. */
export function Code({ text, label }: { text: string; label: string }) {
  const [copied, setCopied] = useState<string>();
  return (
    <div class="code">
      <pre tabIndex={0} role="group" aria-label={label}>
        {text}
      </pre>
      {isSecureContext && (
        <IconButton
          icon={copied === text ? "check" : "copy"}
          label={t("Copy")}
          onClick={() => navigator.clipboard.writeText(text).then(() => setCopied(text))}
        />
      )}
    </div>
  );
}

/** Pairs of a term and its value. Those without a value are left out. */
export function Facts({ facts }: { facts: [term: string, value: ComponentChildren][] }) {
  return (
    <dl class="facts">
      {facts
        .filter(([, value]) => value !== undefined && value !== null && value !== false)
        .map(([term, value]) => (
          <div>
            <dt>{term}</dt>
            <dd>{value}</dd>
          </div>
        ))}
    </dl>
  );
}
