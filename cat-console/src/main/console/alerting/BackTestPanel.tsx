import { useState } from "preact/hooks";
import type { Answers, BackTest, Rule } from "../api/generated";
import { ApiError, get } from "../api/http";
import { useLoad } from "../api/useLoad";
import { TimeChart } from "../charts/TimeChart";
import { formatCount, formatMs, formatNumber, formatShare } from "../i18n/numbers";
import { formatRange, formatTime } from "../i18n/times";
import { labelFor, t } from "../i18n/translate";
import { Empty, Loaded, Panel } from "../ui/Panel";
import { type Column, Table, textColumn } from "../ui/Table";
import { Notice } from "../ui/Text";
import { MEASURES, SEVERITIES, scopeOf } from "./labels";

/** Editing the rule clears the result, which would describe the old rule. */
export function BackTestPanel({ rule, onRefused }: { rule: Rule; onRefused(error: Error): void }) {
  const draft = JSON.stringify({ ...rule, name: "draft", description: undefined, enabled: undefined });
  const [asked, setAsked] = useState<string>();
  const load = useLoad(asked === draft ? draft : undefined, 0, (signal) =>
    get<Answers["backTest"]>("back-test", { rule: draft }, signal).catch((error: Error) => {
      if (error instanceof ApiError && error.problem.field) {
        setAsked(undefined);
        onRefused(error);
      }
      throw error;
    }),
  );
  return (
    <Panel
      title={t("Back-test")}
      about={t("When the rule above would have fired in the past week.")}
      actions={
        <button type="button" class="button" onClick={() => (asked === draft ? load.reload() : setAsked(draft))}>
          {t("Run the back-test")}
        </button>
      }
    >
      {asked === draft && (
        <Loaded load={load} height={280}>
          {({ backTest }) => <Findings test={backTest} measure={rule.conditions[0]?.measure ?? ""} />}
        </Loaded>
      )}
    </Panel>
  );
}

function Findings({ test, measure }: { test: BackTest; measure: string }) {
  const times = test.values.map((_, step) => test.from + step * test.stepMs);
  const top = Math.max(...[...test.values, ...test.thresholds].map((value) => value ?? 0)) || 1;
  const fires = (time: number) =>
    test.firings.some(({ from, to }) => from <= time + test.stepMs && (to ?? test.to + 1) > time);
  const columns: Column<BackTest["firings"][number]>[] = [
    {
      id: "when",
      label: t("Time"),
      kind: "fixed",
      value: ({ from }) => from,
      cell: ({ from, to }) => (to ? formatRange({ from, to }) : `${formatTime(from, "minute")} –`),
    },
    {
      id: "severity",
      label: t("Severity"),
      kind: "fixed",
      minor: true,
      value: ({ severity }) => labelFor(SEVERITIES, severity),
    },
    textColumn("where", t("Scope"), scopeOf),
    { ...textColumn<BackTest["firings"][number]>("summary", t("Details"), ({ summary }) => summary), minor: true },
  ];
  return (
    <>
      {test.domainsJudged < test.domainCount && (
        <Notice tone="warn">
          {t("The back-test timed out after {evaluated} of {all} services.", {
            evaluated: test.domainsJudged,
            all: test.domainCount,
          })}
        </Notice>
      )}
      <TimeChart
        fixed
        title={t("Times it would have fired: {count}", { count: formatCount(test.firingCount) })}
        times={times}
        covered={test}
        format={measure.endsWith("Rate") ? formatShare : /^p\d/.test(measure) ? formatMs : formatNumber}
        lines={[
          {
            label: t("Firing"),
            values: times.map((time) => (fires(time) ? top : null)),
            colour: "series-band",
            style: "band",
          },
          {
            label: t("{figure}, worst value", { figure: labelFor(MEASURES, measure) }),
            values: test.values,
            colour: "series-1",
          },
          { label: t("Threshold"), values: test.thresholds, colour: "muted", style: "dashed" },
        ]}
      />
      {test.firings.length > 0 ? (
        <Table short label={t("Back-test")} rows={test.firings} columns={columns} />
      ) : (
        test.values.every((value) => value === null) && <Empty title={t("No data in this range")} />
      )}
    </>
  );
}
