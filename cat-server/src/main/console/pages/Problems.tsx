import { dimensionOf, type Row } from "../api/reports";
import { useLoad } from "../api/useLoad";
import { Select } from "../parts/Form";
import { Empty, Loaded, Panel } from "../parts/Panel";
import type { Column } from "../parts/Table";
import { Ago, Badge, Clipped, Code } from "../parts/Text";
import { Drilldown } from "../reports/Drilldown";
import { traceLink } from "../reports/Examples";
import { figureColumn } from "../reports/FigureValue";
import { COUNT, type Figure, MAX, minor } from "../reports/figures";
import { FRESH_TABLE, RowMarks } from "../reports/ReportTable";
import { go, linkHere } from "../state/place";
import { t, wordFor } from "../text/translate";
import { KINDS } from "../text/words";
import { loadTrace } from "../trace/loadTrace";

interface Problem {
  count: number;
  firstSeen: number | null;
  lastSeen: number | null;
  maxMs: number | null;
  message: string | null;
  frame: string | null;
  recentTraceId: string | null;
  slowestTraceId: string | null;
}

const PROBLEM_KINDS = ["error", "failure", "long-url", "long-sql", "long-call", "long-service", "long-cache"];
const TIMES: Figure<Problem> = { ...COUNT, label: "Count", riseIsBad: true };

export function Problems({ service }: { service: string }) {
  return (
    <Drilldown<Problem>
      view={{
        report: "problem",
        title: t("Problems"),
        about: t("Exceptions grouped by their stack, failed calls and slow calls."),
        service,
        levels: [["kind", "type", "name", "fingerprint"], ["host"]],
        unnamed: ["type", "fingerprint"],
        summaryFrom: () => "problem",
        rank: (row) => Math.min(2, PROBLEM_KINDS.indexOf(dimensionOf(row, "kind"))),
        tiles: () => [],
        charts: () => [{ title: "Problems", lines: [{ figure: TIMES, colour: "series-bad", style: "bars" }] }],
        belowCharts: ({ total }, { kind, name }) =>
          kind === "error" && name !== undefined && total.recentTraceId && <Stack name={name} problem={total} />,
        subject: (by, link) => (by.includes("name") ? subjectColumn(link) : undefined),
        columns: () => [
          figureColumn(TIMES),
          figureColumn<Problem>(minor(MAX)),
          seenColumn("firstSeen", t("First seen")),
          seenColumn("lastSeen", t("Last seen")),
        ],
        examples: (problem) => [
          ["Latest", problem.recentTraceId],
          ["Slowest", problem.slowestTraceId],
        ],
        trend: "count",
        actions: ({ kind }) => (
          <Select
            bare
            label={t("Kind")}
            value={kind ?? ""}
            options={[["", t("All kinds")], ...PROBLEM_KINDS.map((one) => [one, wordFor(KINDS, one)] as const)]}
            onChange={(one) =>
              go(
                linkHere({
                  ...FRESH_TABLE,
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
      }}
    />
  );
}

function subjectColumn(link: (row: Row<Problem>) => string | undefined): Column<Row<Problem>> {
  const kindOf = (row: Row<Problem>) => dimensionOf(row, "kind");
  const detailOf = (row: Row<Problem>) =>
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
            <Badge tone={kindOf(row).startsWith("long-") ? "warn" : "bad"}>{wordFor(KINDS, kindOf(row))}</Badge>
          )}
          <RowMarks of={row} />
          {detailOf(row) && <Clipped text={detailOf(row)} />}
        </small>
      </div>
    ),
  };
}

function seenColumn(field: "firstSeen" | "lastSeen", label: string): Column<Row<Problem>> {
  return {
    id: field,
    label,
    kind: "number",
    minor: true,
    value: (row) => row[field],
    cell: (row) => row[field] !== null && <Ago time={row[field]} />,
  };
}

/** A report keeps only a stack's first frame. The whole of it is in the trace. */
function Stack({ name, problem }: { name: string; problem: Problem }) {
  const id = problem.recentTraceId ?? "";
  const load = useLoad(`${name} ${problem.frame}`, id, async (signal) => {
    const spans = (await loadTrace(id, signal)).trees.flatMap((tree) => tree.spans);
    const logged = spans.filter((span) => span.kind === "event" && span.name === name && span.data);
    return { id, stack: (logged.find((span) => span.data?.includes(problem.frame ?? "")) ?? logged[0])?.data };
  });
  return (
    <Panel
      title={t("Latest stack")}
      actions={
        <a class="button" href={traceLink(load.data?.id ?? id)}>
          {t("Open the trace")}
        </a>
      }
    >
      <Loaded load={load}>
        {({ stack }) =>
          stack ? <Code text={stack} label={t("Stack")} /> : <Empty title={t("The client sent no stack")} />
        }
      </Loaded>
    </Panel>
  );
}
