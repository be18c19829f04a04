import type { Answers, Sender, SenderType, TeamList } from "../api/generated";
import { get, send } from "../api/http";
import { useOnce } from "../api/useLoad";
import { DocumentDialog } from "../forms/DocumentDialog";
import { labelled } from "../forms/describe";
import { Checkbox, Field, optionalText, requiredText, Select } from "../forms/Form";
import { t } from "../i18n/translate";
import { administersAll } from "../state/session";
import { consoleBaseUrl, senderUrl } from "./api";

interface SenderDraft {
  name: string;
  type: string;
  /** Empty for a shared sender. */
  team?: string;
  /** A stored secret is absent until it is typed anew, or is emptied in order to remove it. */
  settings: Record<string, string | undefined>;
  /** Stands for the stored secrets, so that somebody else's change of one shows as a conflict. */
  secretsRevision?: string;
}

interface StoredSender {
  value: SenderDraft;
  revision: string | undefined;
  secretsSet: string[];
}

export function SenderEditor({ sender, types, onClosed }: { sender?: Sender; types: SenderType[]; onClosed(): void }) {
  const settingsOf = (type: string) => types.find(({ name }) => name === type)?.settings ?? [];
  const blank = { value: { name: "", type: types[0]?.name ?? "", settings: {} }, revision: undefined, secretsSet: [] };
  return (
    <DocumentDialog<StoredSender>
      primary={!sender}
      label={t(sender ? "Edit" : "Add a sender")}
      title={sender?.name ?? t("Add a sender")}
      onClosed={onClosed}
      stored={sender ? storedOf(sender) : blank}
      load={load}
      save={save}
      describe={(draft) => describe(draft, settingsOf(draft.type))}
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
          <Select
            label={t("Type")}
            value={draft.type}
            options={[...new Set([...types.map(({ name }) => name), draft.type])].map((name) => [name, name])}
            onChange={(type) => change({ type, settings: type === base.value.type ? base.value.settings : {} })}
          />
          <TeamField team={draft.team} onChange={(team) => change({ team })} />
          {settingsOf(draft.type).map((setting) => (
            <SettingField
              key={draft.type + setting.name}
              setting={setting}
              value={draft.settings[setting.name]}
              isStored={setting.secret && base.revision !== undefined && base.secretsSet.includes(setting.name)}
              hasMoved={hasMoved(draft, base.value, settingsOf(draft.type))}
              onChange={(value) => change({ settings: { ...draft.settings, [setting.name]: value } })}
            />
          ))}
        </>
      )}
    </DocumentDialog>
  );
}

function TeamField({ team, onChange }: { team: string | undefined; onChange(team: string): void }) {
  const teams = useOnce<TeamList>("teams").data?.teams.map(({ name }) => name) ?? [];
  // A member of one team has no choice, and the server knows it.
  if (teams.length < (administersAll() ? 1 : 2)) {
    return null;
  }
  return (
    <Select
      label={t("Team")}
      name="team"
      value={team ?? ""}
      options={[["", t("Shared by all")], ...teams.map((name) => [name, name] as const)]}
      onChange={onChange}
    />
  );
}

function SettingField(props: {
  setting: SenderType["settings"][number];
  value: string | undefined;
  isStored: boolean;
  hasMoved: boolean;
  onChange(value: string | undefined): void;
}) {
  const { name, secret, required, hint } = props.setting;
  const isRemoved = props.isStored && props.value === "";
  const isAskedAgain = props.isStored && props.hasMoved && !isRemoved;
  const placeholder = isRemoved ? "Will be removed" : isAskedAgain ? "Enter it again" : "Unchanged";
  return (
    <>
      <Field
        {...optionalText(props.value, props.onChange)}
        label={name}
        name={`settings.${name}`}
        hint={isAskedAgain && !props.value ? t("A stored secret is never sent to a new address.") : hint}
        type={secret ? "password" : "text"}
        autocomplete={secret ? "new-password" : "off"}
        required={props.isStored ? isAskedAgain : required}
        placeholder={props.isStored ? t(placeholder) : undefined}
      />
      {props.isStored && !required && (
        <Checkbox
          label={t("Remove the stored {name}", { name })}
          checked={isRemoved}
          onChange={(on) => props.onChange(on ? "" : undefined)}
        />
      )}
    </>
  );
}

/** The server does not let stored secrets follow a sender to another address. */
function hasMoved(draft: SenderDraft, base: SenderDraft, settings: SenderType["settings"][number][]): boolean {
  return (
    draft.type !== base.type ||
    settings.some(({ name, address }) => address && (draft.settings[name] ?? "") !== (base.settings[name] ?? ""))
  );
}

function describe(draft: SenderDraft, settings: SenderType["settings"][number][]): string[] {
  const given = Object.entries(draft.settings).filter(([, value]) => value !== undefined);
  const isShown = (name: string) => settings.some((setting) => setting.name === name && !setting.secret);
  return [
    ...labelled([t("Type"), draft.type], [t("Team"), draft.team || undefined]),
    ...given.flatMap(([name, value]) =>
      labelled([name, isShown(name) ? value : t(value ? "A new secret" : "Will be removed")]),
    ),
    t("Stored secrets, version {version}", { version: draft.secretsRevision?.slice(0, 6) ?? 0 }),
  ];
}

function storedOf({ name, type, team, settings, secretsRevision, revision, secretsSet }: Sender): StoredSender {
  return { value: { name, type, team, settings, secretsRevision }, revision, secretsSet };
}

async function load(base: StoredSender): Promise<StoredSender | undefined> {
  const found = (await get<Answers["listSenders"]>("senders")).senders.find(({ name }) => name === base.value.name);
  return found && storedOf(found);
}

function save({ name, type, team, settings }: SenderDraft, { revision }: StoredSender): Promise<StoredSender> {
  const url = senderUrl(name.trim(), revision === undefined ? { new: "true" } : { revision });
  return send<Sender>("PUT", url, { type, team, settings, consoleUrl: consoleBaseUrl() }).then(storedOf);
}
