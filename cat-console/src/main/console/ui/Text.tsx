import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { formatAgo, formatTime } from "../i18n/times";
import { t } from "../i18n/translate";
import { Icon, IconButton } from "./Icon";

const MAX_ON_A_LINE = 300;

export type Tone = "bad" | "warn" | "good" | "plain";

export function shortened(text: string, most = MAX_ON_A_LINE): string {
  return text.length <= most ? text : `${[...text.slice(0, most + 1)].slice(0, -1).join("")}…`;
}

/** User-supplied text on one line, whatever its length and writing direction. */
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

export function AttributeFacts({ of }: { of: Record<string, string | number | boolean> }) {
  return (
    <dl class="attributes">
      {Object.entries(of).map(([key, value]) => (
        <div>
          <dt>{key}</dt>
          <dd>{shortened(String(value), 2000)}</dd>
        </div>
      ))}
    </dl>
  );
}

export function Tile(props: { id: string; label: string; children: ComponentChildren }) {
  return (
    <div class="tile" data-figure={props.id}>
      <dt>{props.label}</dt>
      <dd>{props.children}</dd>
    </div>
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
