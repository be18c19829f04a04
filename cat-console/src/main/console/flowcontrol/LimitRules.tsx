import { useEffect } from "preact/hooks";
import type { Calls, Limit, Limits } from "../api/generated";
import { ActionDialog } from "../forms/ActionDialog";
import { Outcome, useAction } from "../forms/Form";
import { formatCount, NO_VALUE } from "../i18n/numbers";
import { type Phrase, t } from "../i18n/translate";
import { dimensionOf } from "../reports/api";
import { useReport } from "../reports/useReport";
import { linkTo } from "../state/route";
import { hasRole } from "../state/session";
import { Caveats } from "../ui/Caveats";
import { Empty, Panel } from "../ui/Panel";
import { type Column, Table } from "../ui/Table";
import { Badge, Clipped, Notice, shortened, type Tone } from "../ui/Text";
import { type LoadedLimits, saveLimits } from "./api";
import { LimitEditor } from "./LimitEditor";
import { describe, targetOf } from "./labels";
import { SentinelImport } from "./SentinelImport";

export function LimitRules({ loaded, instances }: { loaded: LoadedLimits; instances: Limits["instances"][number][] }) {
  const seen = useReport<Calls>("event", { domain: loaded.service, type: "Limit.seen", limit: 2000 });
  const shadows = useReport<Calls>("event", { domain: loaded.service, type: "Limit.shadow", limit: 2000 });
  const events = useReport<Calls>("event", { domain: loaded.service, type: "Limit.blocked", limit: 2000 });
  // The instances are loaded anew every few seconds, and the counts with them.
  useEffect(() => [seen, shadows, events].forEach((load) => load.data && load.reload()), [instances]);
  const action = useAction();

  const counts = (type: string, label: Phrase, { data }: typeof events) => {
    const count = ({ name }: Limit) =>
      data ? (data.rows.find((row) => dimensionOf(row, "name") === name)?.count ?? 0) : null;
    const cell = (rule: Limit) => {
      const calls = count(rule);
      return calls ? (
        <a href={linkTo("events", { type, name: rule.name })}>{formatCount(calls)}</a>
      ) : (
        (calls ?? NO_VALUE)
      );
    };
    return {
      id: type.replace("Limit.", ""),
      label: t(label),
      kind: "number" as const,
      minor: true,
      value: count,
      cell,
    };
  };
  const seenColumn = counts("Limit.seen", "Matched", seen);
  const shadowColumn = counts("Limit.shadow", "Would have blocked", shadows);
  const blockedColumn = counts("Limit.blocked", "Blocked", events);
  const tooOldFor = ({ name }: Limit) => instances.filter(({ skipped }) => skipped.includes(name)).length;
  const uncounted = instances.filter(({ version, countsSeen }) => version !== null && !countsSeen).length;
  const mode = (rule: Limit): [Tone, Phrase] => {
    if (instances.some(({ openBreakers }) => openBreakers.includes(rule.name))) {
      return ["bad", "Breaker open"];
    }
    if (rule.shadow) {
      return ["plain", "Shadow"];
    }
    if (tooOldFor(rule) > 0) {
      return ["warn", "Partly enforced"];
    }
    return [instances.length === 0 || (uncounted === 0 && seenColumn.value(rule) === 0) ? "warn" : "good", "Enforced"];
  };
  const partly = loaded.rules.filter((rule) => tooOldFor(rule) > 0).map(({ name }) => name);
  const switchMode = (rule: Limit) =>
    action.run(() =>
      saveLimits(
        loaded,
        loaded.rules.map((one) => (one === rule ? { ...rule, shadow: !rule.shadow || undefined } : one)),
      ),
    );
  const columns: Column<Limit>[] = [
    {
      id: "name",
      label: t("Rule"),
      kind: "text",
      value: ({ name }) => name,
      cell: (rule) => (
        <div class="subject">
          <Clipped text={rule.name} />
          <small>
            <Clipped text={targetOf(rule)} />
          </small>
          <small class="unclipped">{describe(rule)}</small>
          {[seenColumn, ...(rule.shadow ? [shadowColumn] : []), blockedColumn].map(({ label, cell }) => (
            <div class="narrow-only">
              {label}: {cell(rule)}
            </div>
          ))}
        </div>
      ),
    },
    {
      id: "mode",
      label: t("Mode"),
      kind: "fixed",
      cell: (rule) => {
        const [tone, label] = mode(rule);
        return <Badge tone={tone}>{t(label)}</Badge>;
      },
    },
    seenColumn,
    shadowColumn,
    blockedColumn,
  ];
  const actions: Column<Limit> = {
    id: "actions",
    label: t("Actions"),
    kind: "fixed",
    cell: (rule) => (
      <div key={rule.name} class="actions">
        <button type="button" class="button" onClick={() => switchMode(rule)}>
          {t(rule.shadow ? "Enforce" : "Back to shadow")}
        </button>
        <LimitEditor loaded={loaded} rule={rule} />
        <ActionDialog
          label={t("Remove")}
          title={t("Remove {name}?", { name: rule.name })}
          onSubmit={() =>
            saveLimits(
              loaded,
              loaded.rules.filter(({ name }) => name !== rule.name),
            )
          }
        />
      </div>
    ),
  };
  return (
    <Panel
      title={t("Rules")}
      about={t("Rules apply to incoming requests, Dubbo calls, and calls guarded in code.")}
      actions={
        hasRole("editor") && (
          <>
            <SentinelImport loaded={loaded} />
            <LimitEditor loaded={loaded} />
          </>
        )
      }
    >
      <Outcome of={action} />
      {loaded.rules.length > 0 ? (
        <>
          <Caveats of={events.data?.completeness} />
          {instances.length === 0 && <Notice tone="warn">{t("No connected instance enforces these rules.")}</Notice>}
          {partly.length > 0 && (
            <Notice tone="warn">
              {t("Some instances need a newer client to enforce these in full: {names}", {
                names: shortened(partly.join(", ")),
              })}
            </Notice>
          )}
          {uncounted > 0 && (
            <Notice tone="plain">
              {t("Instances whose client is too old to report matched calls: {count}.", { count: uncounted })}
            </Notice>
          )}
          <Table label={t("Rules")} rows={loaded.rules} columns={hasRole("editor") ? [...columns, actions] : columns} />
        </>
      ) : (
        <Empty icon="limits" title={t("No limits yet")} />
      )}
    </Panel>
  );
}
