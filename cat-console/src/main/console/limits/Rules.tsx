import { useEffect } from "preact/hooks";
import { type Editing, type Instance, type Limit, saveLimits } from "../api/limits";
import { type Calls, dimensionOf } from "../api/reports";
import { useReport } from "../api/useLoad";
import { Asking } from "../parts/Asking";
import { Caveats, Notice } from "../parts/Caveats";
import { Outcome, useAction } from "../parts/Form";
import { Empty, Panel } from "../parts/Panel";
import { type Column, Table } from "../parts/Table";
import { Badge, Clipped, shortened, type Tone } from "../parts/Text";
import { linkTo } from "../state/place";
import { hasRole } from "../state/session";
import { formatCount, NO_VALUE } from "../text/numbers";
import { type Phrase, t } from "../text/translate";
import { EditLimit } from "./EditLimit";
import { ImportSentinel } from "./ImportSentinel";
import { describe, targetOf } from "./words";

export function Rules({ editing, instances }: { editing: Editing; instances: Instance[] }) {
  const seen = useReport<Calls>("event", { domain: editing.service, type: "Limit.seen", limit: 2000 });
  const shadows = useReport<Calls>("event", { domain: editing.service, type: "Limit.shadow", limit: 2000 });
  const events = useReport<Calls>("event", { domain: editing.service, type: "Limit.blocked", limit: 2000 });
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
  const seenColumn = counts("Limit.seen", "Seen", seen);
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
  const partly = editing.rules.filter((rule) => tooOldFor(rule) > 0).map(({ name }) => name);
  const switchMode = (rule: Limit) =>
    action.run(() =>
      saveLimits(
        editing,
        editing.rules.map((one) => (one === rule ? { ...rule, shadow: !rule.shadow || undefined } : one)),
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
        const [tone, words] = mode(rule);
        return <Badge tone={tone}>{t(words)}</Badge>;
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
        <EditLimit editing={editing} rule={rule} />
        <Asking
          label={t("Remove")}
          question={t("Remove {name}?", { name: rule.name })}
          onAnswer={() =>
            saveLimits(
              editing,
              editing.rules.filter(({ name }) => name !== rule.name),
            )
          }
        />
      </div>
    ),
  };
  return (
    <Panel
      title={t("Rules")}
      about={t("A rule holds for incoming requests, for Dubbo's calls, and wherever code guards a call.")}
      actions={
        hasRole("editor") && (
          <>
            <ImportSentinel editing={editing} />
            <EditLimit editing={editing} />
          </>
        )
      }
    >
      <Outcome of={action} />
      {editing.rules.length > 0 ? (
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
              {t("Seen leaves out the instances whose client is too old to count it: {count}.", { count: uncounted })}
            </Notice>
          )}
          <Table
            label={t("Rules")}
            rows={editing.rules}
            columns={hasRole("editor") ? [...columns, actions] : columns}
          />
        </>
      ) : (
        <Empty icon="limits" title={t("Nothing is limited")} />
      )}
    </Panel>
  );
}
