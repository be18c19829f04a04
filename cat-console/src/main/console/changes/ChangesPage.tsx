import type { Changes, TimedCalls } from "../api/generated";
import { formatCount } from "../i18n/numbers";
import { formatRange } from "../i18n/times";
import { t } from "../i18n/translate";
import { ComparisonChoices, chosenComparison } from "../reports/Comparison";
import { MAX_CHART_POINTS } from "../reports/Drilldown";
import { FAILURE_CHART, LATENCY_CHART } from "../reports/figures";
import { ReportChart } from "../reports/Summary";
import { useOverRange, useReport } from "../reports/useReport";
import { chosenRange, stepFor } from "../state/range";
import { linkTo } from "../state/route";
import { Caveats } from "../ui/Caveats";
import { Empty, Loaded, Page, Panel } from "../ui/Panel";
import { shortened } from "../ui/Text";
import { FindingCard } from "./FindingCard";

export function ChangesPage({ service }: { service: string }) {
  const compare = chosenComparison();
  const changes = useOverRange<Changes>("changes", { domain: service, compare });
  const requests = useReport<TimedCalls>("top", {
    domain: service,
    compare: compare ?? "previous",
    limit: 0,
    step: stepFor(chosenRange(), MAX_CHART_POINTS),
  });
  return (
    <Page
      title={t("What changed?")}
      about={
        changes.data
          ? t("{later}, compared with {earlier}", {
              later: formatRange(changes.data),
              earlier: formatRange(changes.data.earlier),
            })
          : "…"
      }
      actions={<ComparisonChoices otherwise={t("Previous period")} />}
    >
      <Panel title={t("Causes, by impact")}>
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
  const requests = t("Compared {later} requests with {earlier} in the baseline.", {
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
              ? "Too few requests to compare"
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
                      {t("See what changed in {service}", { service: shortened(callee, 60) })} →
                    </a>
                  </p>
                )}
                {symptoms.length > 0 && (
                  <div class="symptoms">
                    <h3>{t("Related symptoms")}</h3>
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
