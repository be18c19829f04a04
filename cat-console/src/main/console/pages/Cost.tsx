import { dimensionOf, type Row } from "../api/reports";
import type { Column } from "../parts/Table";
import { Badge, Clipped } from "../parts/Text";
import { Drilldown } from "../reports/Drilldown";
import { traceLink } from "../reports/Examples";
import { figureColumn } from "../reports/FigureValue";
import { COUNT, type Figure, MEAN, minor, plain, timed } from "../reports/figures";
import { formatCount } from "../text/numbers";
import { type Phrase, t } from "../text/translate";

interface Calls {
  perRequest: number | null;
  msPerRequest: number | null;
}

interface RequestCost {
  count: number;
  meanMs: number | null;
  sql: Calls;
  cache: Calls;
  call: Calls;
  repeatedSql: { name: string; times: number; traceId: string | null } | null;
  costliestTraceId: string | null;
}

/** From so many runs in one request, a statement is marked as an N+1 query. */
const MANY_REPEATS = 5;

function perRequest(kind: "sql" | "cache" | "call", label: Phrase): Figure<RequestCost> {
  return { ...plain(kind, label, (cost) => cost[kind].perRequest), riseIsBad: true };
}

const REQUESTS: Figure<RequestCost> = { ...COUNT, label: "Requests" };
const SQL = perRequest("sql", "SQL calls");
const CACHE = perRequest("cache", "Cache calls");
const REMOTE = perRequest("call", "Remote calls");
const SQL_TIME = timed<RequestCost>("sqlMs", "In SQL", (cost) => cost.sql.msPerRequest);
const CACHE_TIME = timed<RequestCost>("cacheMs", "In caches", (cost) => cost.cache.msPerRequest);
const REMOTE_TIME = timed<RequestCost>("callMs", "In remote calls", (cost) => cost.call.msPerRequest);

export function Cost({ service }: { service: string }) {
  const repeated: Column<Row<RequestCost>> = {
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
  const figures = [minor(REQUESTS), minor<RequestCost>(MEAN), SQL, minor(SQL_TIME), CACHE, REMOTE, minor(REMOTE_TIME)];
  return (
    <Drilldown<RequestCost>
      view={{
        report: "matrix",
        title: t("Request cost"),
        about: t("What one request costs on average. A statement that it repeats many times is an N+1 query."),
        service,
        levels: [["type", "name"], ["host"]],
        summaryFrom: ({ name }) => (name === undefined ? undefined : "matrix"),
        tiles: () => [REQUESTS, MEAN, SQL, CACHE, REMOTE],
        charts: () =>
          (
            [
              ["Calls in a request", [CACHE, REMOTE, SQL]],
              ["Time in a request", [CACHE_TIME, REMOTE_TIME, SQL_TIME]],
            ] as const
          ).map(([title, lines]) => ({
            title,
            lines: lines.map((figure, index) => ({ figure, colour: `series-${index + 1}` })),
          })),
        columns: () => [...figures.map(figureColumn), repeated],
        leaders: (rows) => {
          const lines = rows.map((row) => ({ label: dimensionOf(row, "name"), row }));
          return [SQL, CACHE, REMOTE]
            .filter((figure) => rows.some((row) => figure.of(row)))
            .map((figure) => ({ title: t(figure.label), figure, lines }));
        },
        examples: (cost, { type, name, host }) => [
          ["Costliest", cost.costliestTraceId, { domain: service, host, type, name, role: "request" }],
        ],
        whenEmpty: t("The service handled no such requests. Try a longer range."),
      }}
    />
  );
}
