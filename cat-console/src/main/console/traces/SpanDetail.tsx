import type { Trace } from "../api/generated";
import { formatCount, formatMs } from "../i18n/numbers";
import { formatTime } from "../i18n/times";
import { t } from "../i18n/translate";
import { linkTo } from "../state/route";
import { serviceParams } from "../state/services";
import { Panel } from "../ui/Panel";
import { AttributeFacts, Badge, Clipped, Code, Facts, Notice, shortened } from "../ui/Text";
import { traceLink } from "./links";
import type { SpanNode } from "./spanTree";

const MAX_STACKS_SHOWN = 3;

export function SpanDetail({ node, resources }: { node: SpanNode; resources: Trace["resources"] }) {
  const { span, tree } = node;
  const resource = resources?.[tree.resource ?? -1];
  const text = span.attributes ? span.text : span.data;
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
          [t("Service"), <a href={linkTo("transactions", serviceParams(tree))}>{shortened(tree.domain)}</a>],
          [t("Environment"), tree.environment],
          [t("Namespace"), tree.namespace],
          [t("Version"), resource?.["service.version"]],
          [t("Sampled"), tree.weight && t("1 in {count}", { count: formatCount(tree.weight) })],
          [t("Host"), shortened([tree.host, tree.hostName].filter(Boolean).join(" · "))],
          [t("Thread"), tree.threadName && shortened(tree.threadName)],
          [t("Message id"), shortened(tree.id) || undefined],
          [t("W3C trace id"), tree.w3cTraceId],
          ...Object.entries(span.tags ?? {}).map(([key, value]): [string, string] => [shortened(key, 60), value]),
        ]}
      />
      {span.status.length > 300 && <TextSection title={t("Status")} text={span.status} />}
      <Links title={t("Caused by")} links={(span.links ?? []).map(({ traceId }) => [traceId, traceId])} />
      <Links
        title={t("Led to")}
        links={(span.linkedFrom ?? []).map(({ traceId, domain, type, name }) => [
          traceId,
          `${domain} · ${type} ${name}`,
        ])}
      />
      {span.attributes && (
        <>
          <h3>{t("Attributes")}</h3>
          <AttributeFacts of={span.attributes} />
        </>
      )}
      {text && !hasStackTrace(node) && <TextSection title={t("Data")} text={text} />}
      {resource && (
        <details>
          <summary>{t("Attributes of its process")}</summary>
          <AttributeFacts of={resource} />
        </details>
      )}
    </section>
  );
}

function Links({ title, links }: { title: string; links: [traceId: string, label: string][] }) {
  return links.length === 0 ? null : (
    <>
      <h3>{title}</h3>
      <ul class="span-links">
        {links.map(([id, label]) => (
          <li>
            <Clipped text={label} href={traceLink(id)} />
          </li>
        ))}
      </ul>
    </>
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
          <Code label={t("Stack trace")} text={stackNode.span.text ?? stackNode.span.data ?? ""} />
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
