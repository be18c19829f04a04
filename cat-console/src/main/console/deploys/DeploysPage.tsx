import type { Deploy, Deploys, DeployVerdict, Regression } from "../api/generated";
import { apiUrl, get, send } from "../api/http";
import { useCurrent, useLoad } from "../api/useLoad";
import { nameOfDeploy } from "../charts/deployMarks";
import { Field, Form } from "../forms/Form";
import { FormDialog } from "../forms/FormDialog";
import { formatCount, formatMs, formatShare } from "../i18n/numbers";
import { formatTime } from "../i18n/times";
import { type Phrase, t } from "../i18n/translate";
import { refresh, tick } from "../state/clock";
import { chosenRange, HOUR, rangeKey } from "../state/range";
import { chosenEnvironment, linkHere, linkTo, param } from "../state/route";
import { hasRole } from "../state/session";
import { Caveats } from "../ui/Caveats";
import { Empty, Loaded, Page, Panel } from "../ui/Panel";
import { Badge, Clipped, shortened, type Tone } from "../ui/Text";

/** Each is judged by a request of its own. */
const ON_A_PAGE = 10;

const VERDICTS: Record<DeployVerdict["verdict"], [Phrase, Tone]> = {
  good: ["No worse", "good"],
  bad: ["Worse", "bad"],
  pending: ["Too early to tell", "plain"],
  tooLittleData: ["Too few calls", "plain"],
};

export function DeploysPage() {
  const domain = param("scope") === "service" ? param("service") : undefined;
  const load = useLoad<Deploys>(JSON.stringify([domain, rangeKey()]), tick.value.now, (signal) =>
    get("deploys", { domain, ...chosenRange() }, signal),
  );
  const skipped = Number(param("skip")) || 0;
  return (
    <Page
      title={t("Deploys")}
      about={t("New versions are noticed by themselves. Each is judged against the one before it, for an hour.")}
      actions={hasRole("editor") && <AnnounceDialog />}
    >
      <Panel
        title={t("Latest first")}
        about={domain && shortened(domain, 80)}
        actions={
          domain && (
            <a class="button" href={linkHere({ scope: undefined, skip: undefined })}>
              {t("All services")}
            </a>
          )
        }
      >
        <Loaded load={load}>
          {({ deploys }) => (
            <>
              {deploys.length === 0 && (
                <Empty icon="deploys" title={t("No deploy in this range")}>
                  {t("A service must give its version as service.version to be noticed.")}
                </Empty>
              )}
              <ol class="findings">
                {deploys.slice(skipped, skipped + ON_A_PAGE).map((deploy) => (
                  <li key={JSON.stringify(deploy)}>
                    <DeployCard deploy={deploy} />
                  </li>
                ))}
              </ol>
              {deploys.length > skipped + ON_A_PAGE && (
                <p class="panel-foot">
                  <a href={linkHere({ skip: skipped + ON_A_PAGE })}>{t("Earlier deploys")}</a>
                </p>
              )}
            </>
          )}
        </Loaded>
      </Panel>
    </Page>
  );
}

function DeployCard({ deploy }: { deploy: Deploy }) {
  const { service, version, previousVersion, time } = deploy;
  const { data, error } = useCurrent<DeployVerdict>("deploys/verdict", { domain: service, version, time });
  const [headline, tone] = data ? VERDICTS[data.verdict] : [];
  const around = { service, range: undefined, from: time - HOUR / 2, to: time + HOUR };
  const facts = [
    formatTime(time, "minute"),
    previousVersion && t("replaces {version}", { version: previousVersion }),
    version && deploy.description,
    deploy.author,
    data &&
      t(data.sideBySide ? "{calls} calls beside {earlier} of the old version" : "{calls} calls, and {earlier} before", {
        calls: formatCount(data.calls),
        earlier: formatCount(data.earlier.calls),
      }),
    error?.message,
  ];
  return (
    <>
      <div class="finding">
        <Badge tone={tone ?? "plain"}>{headline ? t(headline) : "…"}</Badge>
        <div class="subject">
          <Clipped text={`${service} › ${nameOfDeploy(deploy)}`} href={linkTo("transactions", around)} />
          <small>
            <span>{shortened(facts.filter(Boolean).join(" · "), 400)}</span>
          </small>
        </div>
      </div>
      {data && !data.completeness.complete && <Caveats of={data.completeness} />}
      {data?.regressions.map((regression) => (
        <p class="follow">
          <bdi>{shortened([regression.subject.type, regression.subject.name].filter(Boolean).join(" "), 120)}</bdi>
          {`: ${figuresOf(regression)} `}
          {regression.traceId && (
            <a href={linkTo("trace", { service, id: regression.traceId, domain: service })}>{t("Open the trace")}</a>
          )}{" "}
          {regression.kind === "latency" && (
            <a href={linkTo("profiles", { ...around, ...regression.subject, version })}>{t("Open the profile")}</a>
          )}
        </p>
      ))}
    </>
  );
}

function figuresOf({ kind, before, after }: Regression): string {
  if (kind === "newException") {
    return t("a new exception, logged {count} times", { count: formatCount(after) });
  }
  return kind === "latency"
    ? t("{before} → {after} per call", { before: formatMs(before), after: formatMs(after) })
    : t("{before} → {after} of calls fail", { before: formatShare(before), after: formatShare(after) });
}

function AnnounceDialog() {
  return (
    <FormDialog label={t("Announce a change")} title={t("Announce a change")} onClosed={refresh}>
      {(close, cancel) => (
        <Form
          layout="stacked"
          submit={t("Save")}
          unsaved="typed"
          besideSubmit={cancel}
          onSubmit={(field) =>
            send("POST", apiUrl("deploys"), {
              domain: field("domain"),
              environment: chosenEnvironment(),
              version: field("version"),
              description: field("description"),
            }).then(close)
          }
        >
          <Field label={t("Service")} name="domain" required defaultValue={param("service")} />
          <Field label={t("Version")} name="version" hint={t("Leave it empty for a change of settings.")} />
          <Field label={t("Description")} name="description" />
        </Form>
      )}
    </FormDialog>
  );
}
