import { useState } from "preact/hooks";
import type { Answers, Limit } from "../api/generated";
import { apiUrl, send } from "../api/http";
import { ActionDialog } from "../forms/ActionDialog";
import { Field, Outcome, useAction } from "../forms/Form";
import { t } from "../i18n/translate";
import { Notice } from "../ui/Text";
import { addLimits, type LoadedLimits } from "./api";

export function SentinelImport({ loaded }: { loaded: LoadedLimits }) {
  const [rules, setRules] = useState<Limit[]>([]);
  const add = () =>
    rules.length > 0
      ? addLimits(
          loaded,
          rules.map((rule) => ({ ...rule, shadow: true })),
        )
      : Promise.reject(new Error(t("There is no rule to add.")));
  return (
    <ActionDialog
      label={t("Import")}
      submit={t("Add them in shadow mode")}
      title={t("Import Sentinel's rules")}
      onSubmit={add}
    >
      <Preview service={loaded.service} onRead={setRules} />
    </ActionDialog>
  );
}

function Preview({ service, onRead }: { service: string; onRead(rules: Limit[]): void }) {
  const [notes, setNotes] = useState<string[]>([]);
  const action = useAction();
  const read = (file: File | undefined) =>
    action.run(async () => {
      onRead([]);
      setNotes([]);
      const json = (await file?.text()) ?? "";
      const converted = await send<Answers["convertSentinelRules"]>("POST", apiUrl("limits/sentinel"), {
        json,
        domain: service,
      });
      onRead(converted.rules);
      setNotes(converted.notes);
      return t("Rules that can be imported: {count}.", { count: converted.rules.length });
    });
  return (
    <>
      <Field
        label={t("Rule file (JSON)")}
        type="file"
        required
        onChange={(event) => read(event.currentTarget.files?.[0])}
      />
      <Outcome of={action} />
      {notes.map((note) => (
        <Notice tone="warn">{note}</Notice>
      ))}
    </>
  );
}
