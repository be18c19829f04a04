import type { Diagnosis } from "../api/generated";
import { formatCount } from "../i18n/numbers";
import { formatRange } from "../i18n/times";
import { t } from "../i18n/translate";
import { ComparisonChoices, chosenComparison } from "../reports/Comparison";
import { useOverRange } from "../reports/useReport";
import { Caveats } from "../ui/Caveats";
import { Empty, Loaded, Page, Panel } from "../ui/Panel";
import { CauseCard } from "./CauseCard";

export function DiagnosisPage() {
  const load = useOverRange<Diagnosis>("diagnosis", { compare: chosenComparison() });
  return (
    <Page
      title={t("Diagnosis")}
      about={
        load.data
          ? t("{later}, compared with {earlier}", {
              later: formatRange(load.data),
              earlier: formatRange(load.data.earlier),
            })
          : "…"
      }
      actions={<ComparisonChoices otherwise={t("Previous period")} />}
    >
      <Panel title={t("Causes, by impact")}>
        <Loaded load={load}>
          {({ completeness, earlier, causes, verdict, requests, requestsRead }) => (
            <>
              <Caveats of={completeness} />
              <Caveats of={earlier.completeness} earlier />
              {causes.length === 0 && (
                <Empty
                  icon="changes"
                  title={t(verdict === "tooLittleData" ? "Too few requests to compare" : "Nothing is worse")}
                />
              )}
              <ol class="findings">
                {causes.map((cause) => (
                  <li>
                    <CauseCard cause={cause} />
                  </li>
                ))}
              </ol>
              <p class="panel-foot">
                {t("Read the traces of {read} of {all} requests, and {earlier} in the baseline.", {
                  read: formatCount(requestsRead),
                  all: formatCount(Math.max(requests, requestsRead)),
                  earlier: formatCount(earlier.requestsRead),
                })}
              </p>
            </>
          )}
        </Loaded>
      </Panel>
    </Page>
  );
}
