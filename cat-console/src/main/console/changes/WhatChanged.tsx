import type { Changes } from "../api/changes";
import type { TimedCalls } from "../api/reports";
import { useOverRange, useReport } from "../api/useLoad";
import { Caveats } from "../parts/Caveats";
import { ComparisonChoices, chosenComparison } from "../parts/Comparison";
import { Empty, Loaded, Page, Panel } from "../parts/Panel";
import { shortened } from "../parts/Text";
import { MOST_CHART_POINTS } from "../reports/Drilldown";
import { FAILURE_CHART, LATENCY_CHART } from "../reports/figures";
import { ReportChart } from "../reports/Summary";
import { linkTo } from "../state/place";
import { chosenRange, stepFor } from "../state/range";
import { formatCount } from "../text/numbers";
import { formatRange } from "../text/times";
import { t } from "../text/translate";
import { FindingCard } from "./FindingCard";

export function WhatChanged({ service }: { service: string }) {
  const compare = chosenComparison();
  const changes = useOverRange<Changes>("changes", { domain: service, compare });
  const requests = useReport<TimedCalls>("top", {
    domain: service,
    compare: compare ?? "previous",
    limit: 0,
    step: stepFor(chosenRange(), MOST_CHART_POINTS),
  });
  return (
    <Page
      title={t("What changed?")}
      about={
        changes.data
          ? t("{later}, beside {earlier}", {
              later: formatRange(changes.data),
              earlier: formatRange(changes.data.earlier),
            })
          : "…"
      }
      actions={<ComparisonChoices otherwise={t("Just before")} />}
    >
      <Panel title={t("Causes, the most harmful first")}>
        <Loaded load={changes}>{(answer) => <Findings changes={answer} />}</Loaded>
      </Panel>
      <Loaded load={requests} height={262}>
        {(report) => (
          <div class="charts">
            <ReportChart report={report} chart={LATENCY_CHART} />
            <ReportChart report={report} chart={FAILURE_CHART} />
          </div>
        )}
      </Loaded>
    </Page>
  );
}

function Findings({ changes }: { changes: Changes }) {
  const { findings } = changes;
  const requests = t("{later} requests were set beside {earlier}.", {
    later: formatCount(changes.requests.count),
    earlier: formatCount(changes.earlier.requests.count),
  });
  return (
    <>
      <Caveats of={changes.completeness} />
      <Caveats of={changes.earlier.completeness} earlier />
      {findings.length === 0 && (
        <Empty
          icon="changes"
          title={t(
            changes.verdict === "tooLittleData"
              ? "Too few requests to tell"
              : "No change in latency or failures was found",
          )}
        >
          {requests}
        </Empty>
      )}
      <ol class="findings">
        {findings.map((cause, index) => {
          const symptoms = findings.filter((finding) => finding.explainedBy === index);
          const callee = [cause, ...symptoms].find(({ subject }) => subject.kind === "service")?.subject.callee;
          return (
            cause.explainedBy === null && (
              <li>
                <FindingCard of={changes} finding={cause} />
                {callee && (
                  <p class="follow">
                    <a href={linkTo("changes", { service: callee })}>
                      {t("Follow it into {service}", { service: shortened(callee, 60) })} →
                    </a>
                  </p>
                )}
                {symptoms.length > 0 && (
                  <div class="symptoms">
                    <h3>{t("It also shows up as")}</h3>
                    {symptoms.map((symptom) => (
                      <FindingCard of={changes} finding={symptom} />
                    ))}
                  </div>
                )}
              </li>
            )
          );
        })}
      </ol>
    </>
  );
}
