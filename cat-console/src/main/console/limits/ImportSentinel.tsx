import { useState } from "preact/hooks";
import { apiUrl, send } from "../api/http";
import { addLimits, type Editing, type Limit } from "../api/limits";
import { Asking } from "../parts/Asking";
import { Notice } from "../parts/Caveats";
import { Field, Outcome, useAction } from "../parts/Form";
import { t } from "../text/translate";

interface Converted {
  rules: Limit[];
  notes: string[];
}

export function ImportSentinel({ editing }: { editing: Editing }) {
  const [rules, setRules] = useState<Limit[]>([]);
  const add = () =>
    rules.length > 0
      ? addLimits(
          editing,
          rules.map((rule) => ({ ...rule, shadow: true })),
        )
      : Promise.reject(new Error(t("There is no rule to add.")));
  return (
    <Asking
      label={t("Import")}
      submit={t("Add them in shadow mode")}
      question={t("Import Sentinel's rules")}
      onAnswer={add}
    >
      <Preview service={editing.service} onRead={setRules} />
    </Asking>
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
      const converted = await send<Converted>("POST", apiUrl("limits/sentinel"), { json, domain: service });
      onRead(converted.rules);
      setNotes(converted.notes);
      return t("Rules that can be carried over: {count}.", { count: converted.rules.length });
    });
  return (
    <>
      <Field
        label={t("A file of rules, as JSON")}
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
