import type { MissingTree } from "../api/traces";
import { Notice } from "../parts/Caveats";
import { Panel } from "../parts/Panel";
import { Badge, Code, Facts, shortened } from "../parts/Text";
import { linkTo } from "../state/place";
import { formatMs } from "../text/numbers";
import { formatTime } from "../text/times";
import { t } from "../text/translate";
import type { Call } from "./outline";

const MOST_FAULTS_SHOWN = 3;

export function CallDetail({ call }: { call: Call }) {
  const { span, tree } = call;
  const ms = (value: number | undefined) => (value === undefined ? undefined : formatMs(value));
  return (
    <section class="panel call-detail" aria-label={t("The selected call")}>
      <div class="whole-text" tabIndex={span.name.length > 200 ? 0 : undefined}>
        <h2>
          <bdi class="type">{span.type}</bdi> <bdi>{span.name}</bdi>
        </h2>
      </div>
      {call.missing.map((missing) => (
        <Notice tone="warn">{explain(missing)}</Notice>
      ))}
      <Facts
        facts={[
          [
            t("Status"),
            <Badge tone={span.blocked ? "warn" : span.failed ? "bad" : "good"}>
              {span.blocked ? t("Blocked") : span.failed ? shortened(span.status) || t("Failed") : t("Succeeded")}
            </Badge>,
          ],
          [t("Duration"), span.kind === "transaction" && ms(span.durationMs)],
          [t("Self time"), ms(span.selfMs)],
          [t("On the critical path"), ms(span.criticalMs)],
          ...call.notes.map(({ type, name, data }): [string, string] => [
            shortened(type, 60),
            [name, data].filter(Boolean).join(" · "),
          ]),
          [t("Start"), formatTime(span.start, "millisecond")],
          [t("Moved, as the clocks disagree"), call.movedMs !== 0 && ms(call.movedMs)],
          [t("Service"), <a href={linkTo("transactions", { service: tree.domain })}>{shortened(tree.domain)}</a>],
          [t("Host"), shortened([tree.host, tree.hostName].filter(Boolean).join(" · "))],
          [t("Thread"), tree.threadName && shortened(tree.threadName)],
          [t("Message id"), shortened(tree.id) || undefined],
          [t("W3C trace id"), tree.w3cTraceId],
          ...Object.entries(span.tags ?? {}).map(([key, value]): [string, string] => [shortened(key, 60), value]),
        ]}
      />
      {span.status.length > 300 && <Shown title={t("Status")} text={span.status} />}
      {span.data && !isFault(call) && <Shown title={t("Data")} text={span.data} />}
    </section>
  );
}

/** Stacks have long lines, so they get the waterfall's width. */
export function Stacks({ call }: { call: Call }) {
  const { span, parent } = call;
  // Code often logs an exception just after the call that threw it has ended.
  const next =
    span.failed && span.kind === "transaction" ? parent?.children[parent.children.indexOf(call) + 1] : undefined;
  const faults = [call, ...call.children, ...(next ? [next] : [])].filter(isFault).slice(0, MOST_FAULTS_SHOWN);
  return (
    <>
      {faults.map((fault) => (
        <Panel title={shortened(fault.span.name, 120) || t("Stack")}>
          <Code label={t("Stack")} text={fault.span.data ?? ""} />
        </Panel>
      ))}
    </>
  );
}

function isFault({ span }: Call): boolean {
  return span.failed && span.kind === "event" && !!span.data;
}

function Shown({ title, text }: { title: string; text: string }) {
  return (
    <>
      <h3>{title}</h3>
      <Code label={title} text={text} />
    </>
  );
}

function explain({ id, role, reason }: MissingTree): string {
  const which = t(
    role === "child"
      ? "The tree {id}, which ran under this call, is missing."
      : "The tree {id}, above this one, is missing.",
    {
      id: shortened(id, 80),
    },
  );
  const why = {
    expired: t("It has expired."),
    unread: t("The trace is too large to read whole."),
    unknown: t("It was not sampled, was lost, or has yet to arrive."),
  };
  return `${which} ${why[reason]}`;
}
