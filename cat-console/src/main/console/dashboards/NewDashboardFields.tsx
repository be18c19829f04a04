import type { Answers, Dashboard } from "../api/generated";
import { useOnce } from "../api/useLoad";
import { Field, Select } from "../forms/Form";
import { t } from "../i18n/translate";
import { chosenPreset } from "../state/range";
import { chosenEnvironment, param } from "../state/route";
import { session } from "../state/session";

/** The form reads them by their names, with {@link newDashboard}. */
export function NewDashboardFields({ title }: { title?: string }) {
  return (
    <>
      <Field label={t("Title")} name="title" required autocomplete="off" defaultValue={title} />
      <TeamSelect />
    </>
  );
}

/** Its defaults are those of the view that it is made from. */
export function newDashboard(field: (name: string) => string, panels: Dashboard["panels"]): Omit<Dashboard, "name"> {
  return {
    title: field("title"),
    team: field("team") || undefined,
    service: param("service") || undefined,
    environment: chosenEnvironment(),
    range: chosenPreset(),
    panels,
  };
}

export function TeamSelect({ value, onChange }: { value?: string; onChange?(team: string): void }) {
  const { data } = useOnce<Answers["teams"]>("teams");
  const teams = [...new Set([...(data?.teams.map(({ name }) => name) ?? []), ...(value ? [value] : [])])];
  const none = session.value?.user?.allServices ? [["", t("No team")] as const] : [];
  return teams.length === 0 ? null : (
    <Select
      label={t("Team")}
      name="team"
      value={value}
      options={[...none, ...teams.map((team) => [team, team] as const)]}
      onChange={onChange}
    />
  );
}
