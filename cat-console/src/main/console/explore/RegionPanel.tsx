import type { AttributeSurvey, Particular } from "../api/generated";
import { formatCount, formatMs, formatShare } from "../i18n/numbers";
import { formatRange } from "../i18n/times";
import { t } from "../i18n/translate";
import { fixedTo } from "../state/range";
import { linkHere, type Params, param } from "../state/route";
import { Caveats } from "../ui/Caveats";
import { Empty, Panel } from "../ui/Panel";
import { type Column, Table, textColumn } from "../ui/Table";
import type { Region } from "./HeatMap";
import { Scanned, useScan } from "./useScan";

export function chosenRegion(): Region | undefined {
  const [from = 0, to = 0, minMs = 0, maxMs = 0] = (param("region") ?? "").split("_").map(Number);
  return from > 0 && from < to && !Number.isNaN(new Date(to).getTime()) && minMs < maxMs
    ? { from, to, minMs, maxMs }
    : undefined;
}

export function regionParams({ from, to, minMs, maxMs }: Region): Params {
  return { region: [from, to, minMs, maxMs].join("_") };
}

/** Ranks the attributes that set a region of the heat map apart from the rest of the selection. */
export function RegionPanel(props: { region: Region; selection: Params; tracesLink(more: Params): string }) {
  const { from, to, minMs, maxMs } = props.region;
  const scan = useScan<AttributeSurvey>("explore/attributes", {
    ...props.selection,
    regionFrom: from,
    regionTo: to,
    regionMinMs: minMs,
    regionMaxMs: maxMs,
  });
  const shareColumn = (id: "share" | "otherShare", label: string): Column<Particular> => ({
    id,
    label,
    kind: "number",
    value: (row) => row[id],
    cell: (row) => (
      <div class="with-trend">
        {formatShare(row[id])}
        <span class="meter minor">
          <i style={{ width: `${100 * row[id]}%` }} />
        </span>
      </div>
    ),
  });
  return (
    <Panel
      title={t("What sets this region apart")}
      about={[
        formatRange(props.region),
        `${formatMs(minMs)} – ${formatMs(maxMs)}`,
        ...(scan.data
          ? [
              t("{inside} spans, against {outside} outside", {
                inside: formatCount(scan.data.inside),
                outside: formatCount(scan.data.outside),
              }),
            ]
          : []),
      ].join(" · ")}
      actions={
        <>
          <a class="button" href={props.tracesLink({ ...fixedTo(props.region), minMs })}>
            {t("Traces")}
          </a>
          <a class="button" href={linkHere({ region: undefined })}>
            {t("Close")}
          </a>
        </>
      }
    >
      <Scanned scan={scan}>
        {({ differences, completeness }) => (
          <>
            <Caveats of={completeness} />
            {differences.length === 0 ? (
              <Empty title={t("No attribute sets it apart")} />
            ) : (
              <Table
                label={t("What sets this region apart")}
                scope="region-"
                short
                rows={differences}
                columns={[
                  textColumn<Particular>(
                    "attribute",
                    t("Attribute"),
                    ({ key, value }) => `${key} = ${value}`,
                    ({ key, value }) => linkHere({ [`where.${key}`]: value, region: undefined }),
                  ),
                  shareColumn("share", t("Inside")),
                  shareColumn("otherShare", t("Outside")),
                ]}
              />
            )}
          </>
        )}
      </Scanned>
    </Panel>
  );
}
