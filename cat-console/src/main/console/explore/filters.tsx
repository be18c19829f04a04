import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import type { AttributeSurvey, Exploration } from "../api/generated";
import { get } from "../api/http";
import { useLoad } from "../api/useLoad";
import { Field, Form, Select } from "../forms/Form";
import { t } from "../i18n/translate";
import { chosenRange, MINUTE, rangeKey } from "../state/range";
import { currentRoute, go, linkHere, type Params, param, queryString } from "../state/route";
import { Icon } from "../ui/Icon";
import { shortened } from "../ui/Text";
import { ViewSwitch } from "../ui/ViewSwitch";

/** Suggestions come from the latest minutes, so that they are there while the viewer types. */
const SUGGESTED_FROM_MS = 15 * MINUTE;
const SUGGESTION_SECONDS = 2;

/** The URL has them under the API's names: `where.KEY` and `not.KEY`. */
export function chosenFilters({ params }: { params: URLSearchParams } = currentRoute.value): Record<string, string> {
  return Object.fromEntries([...params].filter(([name]) => /^(where|not)\./.test(name)));
}

/** Undefined for all services. */
export function scannedService({ params }: { params: URLSearchParams } = currentRoute.value): string | undefined {
  return params.get("scope") === "all" ? undefined : params.get("service") || undefined;
}

export function ServiceChoices() {
  const service = param("service");
  return service ? (
    <ViewSwitch
      label={t("Service")}
      choices={[
        { label: shortened(service, 40), params: { scope: undefined, next: undefined }, chosen: !!scannedService() },
        { label: t("All services"), params: { scope: "all", next: undefined }, chosen: !scannedService() },
      ]}
    />
  ) : null;
}

function useSuggestions<T>(path: string, params: Params | undefined): T | undefined {
  const { from, to } = chosenRange();
  const range = { from: Math.max(from, to - SUGGESTED_FROM_MS), to, seconds: SUGGESTION_SECONDS };
  return useLoad(params && path + queryString(params) + rangeKey(), 0, (signal) =>
    get<T>(path, { ...params, ...range }, signal),
  ).data;
}

/** The filters in force, and a form for one more. It also has the list `attribute-keys`, for other fields to offer. */
export function FilterBar({ spans, minMs }: { spans: string | undefined; minMs?: string | undefined }) {
  const [focused, setFocused] = useState(false);
  const [key, setKey] = useState("");
  const scope = { domain: scannedService(), spans };
  const keys =
    useSuggestions<AttributeSurvey>("explore/attributes", focused || spans !== "all" ? scope : undefined)?.keys ?? [];
  const isKnown = keys.some((one) => one.key === key);
  const values = useSuggestions<Exploration>("explore", isKnown ? { ...scope, by: key, limit: 200 } : undefined);
  const add = async (field: (name: string) => string, form: HTMLFormElement) => {
    go(linkHere({ [`${field("test")}.${field("key").trim()}`]: field("value").trim(), next: undefined }));
    form.reset();
  };
  return (
    <>
      <Form layout="inline" submit={t("Add filter")} onSubmit={add}>
        <Field
          label={t("Attribute")}
          name="key"
          list="attribute-keys"
          required
          autocomplete="off"
          placeholder="tenant.id"
          onFocus={() => setFocused(true)}
          onInput={(event) => setKey(event.currentTarget.value.trim())}
        />
        <Select
          label={t("Comparison")}
          name="test"
          options={[
            ["where", t("is")],
            ["not", t("is not")],
          ]}
        />
        <Field label={t("Value")} name="value" list="attribute-values" autocomplete="off" />
      </Form>
      <datalist id="attribute-keys">
        {keys.map((one) => (
          <option value={one.key} />
        ))}
      </datalist>
      <datalist id="attribute-values">
        {values?.rows.map((row) => row.key[key] && <option value={row.key[key]} />)}
      </datalist>
      <ul class="filter-chips">
        {Object.entries(chosenFilters()).map(([name, value]) => (
          <FilterChip name={name}>
            {shortened(name.slice(name.indexOf(".") + 1), 60)} {name.startsWith("not") ? "≠" : "="}{" "}
            {value ? shortened(value, 60) : t("(none)")}
          </FilterChip>
        ))}
        {minMs && (
          <FilterChip name="minMs">
            {t("{label}: {value}", { label: t("At least (ms)"), value: shortened(minMs, 60) })}
          </FilterChip>
        )}
      </ul>
    </>
  );
}

function FilterChip({ name, children }: { name: string; children: ComponentChildren }) {
  return (
    <li>
      <a class="button" title={t("Remove")} href={linkHere({ [name]: undefined, next: undefined })}>
        <bdi>{children}</bdi>
        <Icon name="close" />
      </a>
    </li>
  );
}
