import type { Team, TeamList } from "../api/generated";
import { apiUrl, get, nameInPath, send } from "../api/http";
import { useOnce } from "../api/useLoad";
import { ActionDialog } from "../forms/ActionDialog";
import { DocumentDialog } from "../forms/DocumentDialog";
import { labelled } from "../forms/describe";
import { Field, optionalText, requiredText } from "../forms/Form";
import { type Phrase, t } from "../i18n/translate";
import { administersAll } from "../state/session";
import { Empty, Loaded, Panel } from "../ui/Panel";
import { type Column, Table, textColumn } from "../ui/Table";

type Typed = "domains" | "environments" | "groups" | "runbook";

interface StoredTeam {
  value: Pick<Team, "name" | "runbooks"> & Partial<Record<Typed, string>>;
  revision: string | undefined;
}

const FIELDS: [Typed, Phrase, Phrase][] = [
  ["domains", "Services", "Names or patterns with commas between, such as shop, pay-* or payments/*."],
  ["environments", "Environments", "By default all."],
  ["groups", "Groups", "Members of these groups of the sign-in provider are in the team."],
  ["runbook", "Runbook", "A link for its alerts. It may hold the word service in braces, for the service's name."],
];

export function TeamsTab() {
  const load = useOnce<TeamList>("teams");
  const columns: Column<StoredTeam>[] = [
    textColumn("name", t("Name"), ({ value }) => value.name),
    ...FIELDS.map(([name, label]) => ({
      ...textColumn<StoredTeam>(name, t(label), ({ value }) => value[name] ?? ""),
      minor: name !== "domains",
    })),
  ];
  const actions: Column<StoredTeam> = {
    id: "actions",
    label: t("Actions"),
    kind: "fixed",
    cell: (team) => (
      <div key={team.value.name} class="actions">
        <TeamEditor team={team} onClosed={load.reload} />
        <ActionDialog
          label={t("Remove")}
          title={t("Remove {name}?", { name: team.value.name })}
          onSubmit={() => send("DELETE", urlOf(team)).then(load.reload)}
        />
      </div>
    ),
  };
  return (
    <Panel
      title={t("Teams")}
      about={t("A team owns its services, with their rules and limits, and its senders get their alerts.")}
      actions={administersAll() && <TeamEditor onClosed={load.reload} />}
    >
      <Loaded load={load}>
        {(list) =>
          list.teams.length > 0 ? (
            <Table
              label={t("Teams")}
              rows={storedIn(list)}
              columns={administersAll() ? [...columns, actions] : columns}
            />
          ) : (
            <Empty icon="settings" title={t("No teams yet")} />
          )
        }
      </Loaded>
    </Panel>
  );
}

function TeamEditor({ team, onClosed }: { team?: StoredTeam; onClosed(): void }) {
  const newest = async ({ value }: StoredTeam) =>
    storedIn(await get<TeamList>("teams")).find((one) => one.value.name === value.name.trim());
  return (
    <DocumentDialog<StoredTeam>
      primary={!team}
      label={t(team ? "Edit" : "Add a team")}
      title={team?.value.name ?? t("Add a team")}
      onClosed={onClosed}
      stored={team ?? { value: { name: "" }, revision: undefined }}
      load={newest}
      save={async (value, { revision }) => {
        await send("PUT", urlOf({ value, revision }), value);
        return (await newest({ value, revision })) ?? { value, revision };
      }}
      describe={(value) => FIELDS.flatMap(([name, label]) => labelled([t(label), value[name]]))}
    >
      {(draft, change, base) => (
        <>
          {base.revision === undefined && (
            <Field
              label={t("Name")}
              name="name"
              autocomplete="off"
              {...requiredText(draft.name, (name) => change({ name }))}
            />
          )}
          {FIELDS.map(([name, label, hint]) => (
            <Field
              {...optionalText(draft[name], (text) => change({ [name]: text }))}
              label={t(label)}
              hint={t(hint)}
              name={name}
              autocomplete="off"
              required={name === "domains"}
            />
          ))}
        </>
      )}
    </DocumentDialog>
  );
}

function storedIn({ teams, revisions }: TeamList): StoredTeam[] {
  return teams.map((team) => ({
    value: {
      ...team,
      domains: team.domains.join(", "),
      environments: team.environments?.join(", "),
      groups: team.groups?.join(", "),
    },
    revision: revisions[team.name],
  }));
}

function urlOf({ value, revision }: StoredTeam): string {
  return apiUrl(`teams/${nameInPath(value.name.trim())}`, revision === undefined ? { new: "true" } : { revision });
}
