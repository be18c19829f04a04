import type { Trace } from "../api/generated";
import { formatMs } from "../i18n/numbers";
import { formatTime } from "../i18n/times";
import { t } from "../i18n/translate";
import { linkTo } from "../state/route";
import { Panel } from "../ui/Panel";
import { Badge, Code, Facts, Notice, shortened } from "../ui/Text";
import type { SpanNode } from "./spanTree";

const MAX_STACKS_SHOWN = 3;

export function SpanDetail({ node }: { node: SpanNode }) {
  const { span, tree } = node;
  const ms = (value: number | undefined) => (value === undefined ? undefined : formatMs(value));
  return (
    <section class="panel call-detail" aria-label={t("Selected span")}>
      <div class="whole-text" tabIndex={span.name.length > 200 ? 0 : undefined}>
        <h2>
          <bdi class="type">{span.type}</bdi> <bdi>{span.name}</bdi>
        </h2>
      </div>
      {node.missing.map((missing) => (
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
          ...node.notes.map(({ type, name, data }): [string, string] => [
            shortened(type, 60),
            [name, data].filter(Boolean).join(" · "),
          ]),
          [t("Start"), formatTime(span.start, "millisecond")],
          [t("Clock skew adjustment"), node.skewMs !== 0 && ms(node.skewMs)],
          [t("Service"), <a href={linkTo("transactions", { service: tree.domain })}>{shortened(tree.domain)}</a>],
          [t("Host"), shortened([tree.host, tree.hostName].filter(Boolean).join(" · "))],
          [t("Thread"), tree.threadName && shortened(tree.threadName)],
          [t("Message id"), shortened(tree.id) || undefined],
          [t("W3C trace id"), tree.w3cTraceId],
          ...Object.entries(span.tags ?? {}).map(([key, value]): [string, string] => [shortened(key, 60), value]),
        ]}
      />
      {span.status.length > 300 && <TextSection title={t("Status")} text={span.status} />}
      {span.data && !hasStackTrace(node) && <TextSection title={t("Data")} text={span.data} />}
    </section>
  );
}

/** Stacks have long lines, so they get the waterfall's width. */
export function Stacks({ node }: { node: SpanNode }) {
  const { span, parent } = node;
  // Code often logs an exception just after the call that threw it has ended.
  const next =
    span.failed && span.kind === "transaction" ? parent?.children[parent.children.indexOf(node) + 1] : undefined;
  const stackNodes = [node, ...node.children, ...(next ? [next] : [])].filter(hasStackTrace).slice(0, MAX_STACKS_SHOWN);
  return (
    <>
      {stackNodes.map((stackNode) => (
        <Panel title={shortened(stackNode.span.name, 120) || t("Stack trace")}>
          <Code label={t("Stack trace")} text={stackNode.span.data ?? ""} />
        </Panel>
      ))}
    </>
  );
}

function hasStackTrace({ span }: SpanNode): boolean {
  return span.failed && span.kind === "event" && !!span.data;
}

function TextSection({ title, text }: { title: string; text: string }) {
  return (
    <>
      <h3>{title}</h3>
      <Code label={title} text={text} />
    </>
  );
}

function explain({ id, role, reason }: Trace["missing"][number]): string {
  const which = t(
    role === "child" ? "The child message tree {id} is missing." : "The parent message tree {id} is missing.",
    {
      id: shortened(id, 80),
    },
  );
  const why = {
    expired: t("It has expired."),
    unread: t("The trace is too large to load in full."),
    unknown: t("It was not sampled, was lost, or has yet to arrive."),
  };
  return `${which} ${why[reason]}`;
}
