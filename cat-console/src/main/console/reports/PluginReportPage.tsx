import type { Answers } from "../api/generated";
import { formatExactly, formatMs } from "../i18n/numbers";
import { type Phrase, t } from "../i18n/translate";
import { param } from "../state/route";
import { RequireService } from "../ui/RequireService";
import { Clipped } from "../ui/Text";
import { Drilldown } from "./Drilldown";
import { figureColumn } from "./FigureValue";
import type { Figure } from "./figures";
import type { ReportView } from "./ReportView";

type Fields = Record<string, unknown>;

const MARKS = ["overflow", "lowerBound", "distribution"];
const MAX_CHARTS = 6;

type ReportInfo = Answers["reports"]["reports"][number];

export function PluginReportPage({ kind }: { kind: ReportInfo }) {
  const page = (service: string | undefined) => <Drilldown view={pluginView(kind, service)} />;
  return kind.acrossDomains ? page(param("service")) : <RequireService>{page}</RequireService>;
}

/** Nothing is known of a plug-in's figures but their names, which end in Ms or TraceId as the built-in ones do. */
export function pluginView(kind: ReportInfo, service: string | undefined): ReportView<Fields> {
  const fieldsOf = (total: Fields) =>
    Object.keys(total).filter((name) => !MARKS.includes(name) && !kind.dimensions.includes(name));
  const isTrace = (name: string) => name.endsWith("TraceId");
  const numbersOf = (total: Fields) =>
    fieldsOf(total)
      .filter((name) => typeof total[name] === "number")
      .map(figureNamed);

  return {
    report: kind.name,
    title: kind.name,
    about: t("A plug-in's report."),
    service,
    levels: kind.dimensions.map((dimension) => [dimension]),
    summaryFrom: () => kind.name,
    tiles: numbersOf,
    charts: (total) =>
      numbersOf(total)
        .slice(0, MAX_CHARTS)
        .map((figure) => ({ id: `figure.${figure.id}`, title: figure.label, lines: [{ figure, colour: "series-1" }] })),
    columns: (_, total) =>
      fieldsOf(total)
        .filter((name) => !isTrace(name))
        .map((name) =>
          typeof total[name] === "number"
            ? figureColumn(figureNamed(name))
            : {
                id: name,
                label: name,
                kind: "text",
                cell: (row) => row[name] !== null && <Clipped text={asText(row[name])} />,
              },
        ),
    examples: (fields) =>
      Object.entries(fields)
        .filter(([name]) => isTrace(name))
        .map(([name, id]) => [name.replace(/TraceId$/, "") as Phrase, typeof id === "string" ? id : null]),
    whenEmpty: t("The plug-in counted nothing here. Try a longer range."),
  };
}

function figureNamed(name: string): Figure<Fields> {
  return {
    id: name,
    label: name as Phrase,
    of: (fields) => (typeof fields[name] === "number" ? fields[name] : null),
    format: name.endsWith("Ms") ? formatMs : formatExactly,
  };
}

function asText(value: unknown): string {
  return typeof value === "string" ? value : JSON.stringify(value);
}
