import type { ProblemFigures } from "../api/generated";
import { useLoad } from "../api/useLoad";
import { Select } from "../forms/Form";
import { KINDS } from "../i18n/labels";
import { formatTime } from "../i18n/times";
import { labelFor, t } from "../i18n/translate";
import { go, linkHere } from "../state/route";
import { loadTrace } from "../traces/api";
import { type Focus, traceLink } from "../traces/links";
import { Empty, Loaded, Panel } from "../ui/Panel";
import type { Column } from "../ui/Table";
import { Ago, Badge, Clipped, Code } from "../ui/Text";
import { dimensionOf, type Row } from "./api";
import { Drilldown } from "./Drilldown";
import { figureColumn } from "./FigureValue";
import { COUNT, type Figure, MAX, minor } from "./figures";
import { RESET_TABLE, RowMarks } from "./ReportTable";
import type { Picked, ReportView } from "./ReportView";

const PROBLEM_KINDS = ["error", "failure", "long-url", "long-sql", "long-call", "long-service", "long-cache"];
const TIMES: Figure<ProblemFigures> = { ...COUNT, label: "Count", riseIsBad: true };

export function ProblemsPage({ service }: { service: string }) {
  return <Drilldown view={problemsView(service)} />;
}

export function problemsView(service: string): ReportView<ProblemFigures> {
  return {
    report: "problem",
    title: t("Problems"),
    about: t("Exceptions grouped by stack trace, failed calls and slow calls."),
    service,
    levels: [["kind", "type", "name", "fingerprint"], ["host"]],
    unnamed: ["type", "fingerprint"],
    summaryFrom: () => "problem",
    rank: (row) => Math.min(2, PROBLEM_KINDS.indexOf(dimensionOf(row, "kind"))),
    tiles: () => [],
    charts: () => [{ id: "count", title: "Problems", lines: [{ figure: TIMES, colour: "series-bad", style: "bars" }] }],
    belowCharts: ({ total }, key) =>
      key.kind === "error" &&
      key.name !== undefined &&
      total.recentTraceId && <Stack id={total.recentTraceId} focus={focusOf(service, key)} />,
    footnote: ({ historyFrom }) =>
      historyFrom
        ? t("“First seen” looks back to {time}, when this service's data begins.", {
            time: formatTime(historyFrom, "withYear"),
          })
        : undefined,
    subject: (by, link) => (by.includes("name") ? subjectColumn(link) : undefined),
    columns: () => [
      figureColumn(TIMES),
      figureColumn<ProblemFigures>(minor(MAX)),
      seenColumn("firstSeen", t("First seen")),
      seenColumn("lastSeen", t("Last seen")),
    ],
    examples: (problem, key) => [
      ["Latest", problem.recentTraceId, focusOf(service, key)],
      ["Slowest", problem.slowestTraceId, { blame: "time", ...focusOf(service, key) }],
    ],
    trend: () => "count",
    actions: ({ kind }) => (
      <Select
        bare
        label={t("Kind")}
        value={kind ?? ""}
        options={[["", t("All kinds")], ...PROBLEM_KINDS.map((one) => [one, labelFor(KINDS, one)] as const)]}
        onChange={(one) =>
          go(
            linkHere({
              ...RESET_TABLE,
              kind: one || undefined,
              type: undefined,
              name: undefined,
              fingerprint: undefined,
            }),
          )
        }
      />
    ),
    whenEmpty: t("No exception, failure or slow call of this kind was counted."),
  };
}

function focusOf(domain: string, { kind, type, name, fingerprint, host }: Picked): Focus {
  const focus = { domain, host, type, name };
  if (kind === "error") {
    return { ...focus, role: "error", fingerprint: fingerprint === "" ? "none" : fingerprint };
  }
  if (kind === "failure") {
    return { ...focus, role: "transaction", blame: "failure" };
  }
  return kind?.startsWith("long-")
    ? { ...focus, blame: "time", role: type ? undefined : kind.slice("long-".length) }
    : focus;
}

function subjectColumn(link: (row: Row<ProblemFigures>) => string | undefined): Column<Row<ProblemFigures>> {
  const kindOf = (row: Row<ProblemFigures>) => dimensionOf(row, "kind");
  const detailOf = (row: Row<ProblemFigures>) =>
    [kindOf(row) === "error" ? "" : dimensionOf(row, "type"), row.message, row.frame].filter(Boolean).join(" · ");
  return {
    id: "name",
    label: t("Problem"),
    kind: "text",
    value: (row) => `${dimensionOf(row, "name")} ${detailOf(row)}`,
    cell: (row) => (
      <div class="subject">
        <Clipped text={dimensionOf(row, "name")} href={link(row)} />
        <small>
          {kindOf(row) && (
            <Badge tone={kindOf(row).startsWith("long-") ? "warn" : "bad"}>{labelFor(KINDS, kindOf(row))}</Badge>
          )}
          <RowMarks of={row} />
          {detailOf(row) && <Clipped text={detailOf(row)} />}
        </small>
      </div>
    ),
  };
}

function seenColumn(field: "firstSeen" | "lastSeen", label: string): Column<Row<ProblemFigures>> {
  return {
    id: field,
    label,
    kind: "number",
    minor: true,
    value: (row) => row[field],
    cell: (row) =>
      row[field] !== null && (
        <>
          <Ago time={row[field]} />
          {field === "firstSeen" && row.maybeEarlier && <small class="change">{t("or earlier")}</small>}
        </>
      ),
  };
}

/** A report keeps only a stack's first frame. The whole of it is in the trace. */
function Stack({ id, focus }: { id: string; focus: Focus }) {
  const load = useLoad(JSON.stringify(focus), id, async (signal) => {
    const { trees, focus: position } = await loadTrace(id, focus, signal);
    return {
      id,
      found: position.matched,
      stack: position.matched ? trees[position.tree]?.spans[position.span]?.data : undefined,
    };
  });
  return (
    <Panel
      title={t("Latest stack trace")}
      actions={
        <a class="button" href={traceLink(load.data?.id ?? id, focus)}>
          {t("Open the trace")}
        </a>
      }
    >
      <Loaded load={load}>
        {({ found, stack }) =>
          stack ? (
            <Code text={stack} label={t("Stack trace")} />
          ) : (
            <Empty
              title={t(found ? "The client sent no stack trace" : "The stored trace does not contain this exception")}
            />
          )
        }
      </Loaded>
    </Panel>
  );
}
