import type { MatrixFigures } from "../api/generated";
import { formatCount } from "../i18n/numbers";
import { type Phrase, t } from "../i18n/translate";
import { traceLink } from "../traces/links";
import type { Column } from "../ui/Table";
import { Badge, Clipped } from "../ui/Text";
import { dimensionOf, type Row } from "./api";
import { Drilldown } from "./Drilldown";
import { figureColumn } from "./FigureValue";
import { COUNT, type Figure, MEAN, minor, plain, timed } from "./figures";
import type { ReportView } from "./ReportView";

/** From so many runs in one request, a statement is marked as an N+1 query. */
const MANY_REPEATS = 5;

function perRequest(kind: "sql" | "cache" | "call", label: Phrase): Figure<MatrixFigures> {
  return { ...plain(kind, label, (cost) => cost[kind].perRequest), riseIsBad: true };
}

const REQUESTS: Figure<MatrixFigures> = { ...COUNT, label: "Requests" };
const SQL = perRequest("sql", "SQL calls");
const CACHE = perRequest("cache", "Cache calls");
const REMOTE = perRequest("call", "Remote calls");
const SQL_TIME = timed<MatrixFigures>("sqlMs", "SQL time", (cost) => cost.sql.msPerRequest);
const CACHE_TIME = timed<MatrixFigures>("cacheMs", "Cache time", (cost) => cost.cache.msPerRequest);
const REMOTE_TIME = timed<MatrixFigures>("callMs", "Remote call time", (cost) => cost.call.msPerRequest);

export function CostPage({ service }: { service: string }) {
  return <Drilldown view={costView(service)} />;
}

export function costView(service: string): ReportView<MatrixFigures> {
  const repeated: Column<Row<MatrixFigures>> = {
    id: "repeated",
    label: t("Most repeated statement"),
    kind: "text",
    value: (row) => row.repeatedSql?.times ?? null,
    cell: ({ repeatedSql: sql }) =>
      sql && (
        <div class="beside">
          <Badge tone={sql.times >= MANY_REPEATS ? "warn" : "plain"}>×{formatCount(sql.times)}</Badge>
          <Clipped
            text={sql.name}
            href={sql.traceId ? traceLink(sql.traceId, { domain: service, role: "sql", name: sql.name }) : undefined}
          />
        </div>
      ),
  };
  const figures = [
    minor(REQUESTS),
    minor<MatrixFigures>(MEAN),
    SQL,
    minor(SQL_TIME),
    CACHE,
    REMOTE,
    minor(REMOTE_TIME),
  ];
  return {
    report: "matrix",
    title: t("Request cost"),
    about: t("The average cost of one request. A statement repeated many times in a request is an N+1 query."),
    service,
    levels: [["type", "name"], ["host"]],
    summaryFrom: ({ name }) => (name === undefined ? undefined : "matrix"),
    tiles: () => [REQUESTS, MEAN, SQL, CACHE, REMOTE],
    charts: () =>
      (
        [
          ["calls", "Calls per request", [CACHE, REMOTE, SQL]],
          ["time", "Time per request", [CACHE_TIME, REMOTE_TIME, SQL_TIME]],
        ] as const
      ).map(([id, title, lines]) => ({
        id,
        title,
        lines: lines.map((figure, index) => ({ figure, colour: `series-${index + 1}` })),
      })),
    columns: () => [...figures.map(figureColumn), repeated],
    topRowCharts: (rows) => {
      const lines = rows.map((row) => ({ label: dimensionOf(row, "name"), row }));
      return [SQL, CACHE, REMOTE]
        .filter((figure) => rows.some((row) => figure.of(row)))
        .map((figure) => ({ title: t(figure.label), figure, lines, pin: { panel: `top-${figure.id}` } }));
    },
    examples: (cost, { type, name, host }) => [
      ["Most expensive", cost.costliestTraceId, { domain: service, host, type, name, role: "request" }],
    ],
    whenEmpty: t("The service handled no such requests. Try a longer range."),
  };
}
