import type { DomainName } from "../api/generated";
import { askBeforeDiscarding, editingInDialog } from "./drafts";
import { Signal } from "./Signal";
import { environmentOf, fleet, isCalled } from "./services";

/** An undefined value is left out. An empty one is kept, since a dimension can be empty. */
export type Params = Record<string, string | number | undefined>;

export interface PageRoute {
  page: string;
  params: URLSearchParams;
}

/** The parameters that links carry from page to page. */
const SHARED_PARAMS = ["service", "range", "from", "to", "compare"];

/** All view state is in the URL's fragment, so the console works under any path and the server needs to know no page. */
export const currentRoute = new Signal(read());

/** The parameters that say which form a page shows. */
const FORM_PARAMS = ["tab", "service", "environment", "name", "id"];

addEventListener("hashchange", () => {
  const [from, to] = [currentRoute.value, read()];
  const sameForm = from.page === to.page && FORM_PARAMS.every((name) => from.params.get(name) === to.params.get(name));
  // A dialog is unmounted with its row, which any filter or sort order can take off the page.
  if (sameForm && !editingInDialog.value) {
    currentRoute.set(to);
    return;
  }
  // Back cannot be refused, so the page stays as it is during the question, and gets its URL again afterwards.
  askBeforeDiscarding(
    document,
    () => currentRoute.set(read()),
    () => history.pushState(null, "", `#/${from.page}${queryString(Object.fromEntries(from.params))}`),
  );
});

function read(): PageRoute {
  const [, page = "", query = ""] = /^#?\/?([^?]*)\??(.*)$/s.exec(location.hash) ?? [];
  return { page, params: new URLSearchParams(query) };
}

export function param(name: string): string | undefined {
  return currentRoute.value.params.get(name) ?? undefined;
}

/** The parameter if it is one of the choices, and otherwise the first choice. */
export function choiceParam<T extends string>(name: string, choices: readonly [T, ...T[]]): T {
  return choices.find((one) => one === param(name)) ?? choices[0];
}

export function queryString(params: Params): string {
  const given = Object.entries(params).flatMap(([name, value]) => (value === undefined ? [] : [[name, String(value)]]));
  return given.length === 0 ? "" : `?${new URLSearchParams(given)}`;
}

/** The URL's, or else the one that the server would choose. Undefined while there is only one. */
export function chosenEnvironment(): string | undefined {
  const { domains, environments } = fleet.value;
  const service = domains.find((one) => isCalled(one, param("service") ?? ""));
  return (
    param("environment") || (environments.length > 1 ? (service ? environmentOf(service) : environments[0]) : undefined)
  );
}

/** Those of the chosen environment. */
export function servicesHere(domains: DomainName[]): DomainName[] {
  const environment = chosenEnvironment();
  return domains.filter((one) => environment === undefined || environmentOf(one) === environment);
}

export function linkTo(page: string, params: Params = {}): string {
  const shared = Object.fromEntries(SHARED_PARAMS.map((name) => [name, param(name)]));
  return `#/${page}${queryString({ ...shared, environment: chosenEnvironment(), ...params })}`;
}

export function linkHere(changes: Params): string {
  return linkTo(currentRoute.value.page, { ...Object.fromEntries(currentRoute.value.params), ...changes });
}

export function go(link: string): void {
  location.hash = link;
}

/** Navigates without asking about the page's draft, as after a save. */
export function goWithoutAsking(link: string): void {
  history.pushState(null, "", link);
  currentRoute.set(read());
}

/** Leaves no step in the browser's history. */
export function replace(link: string): void {
  history.replaceState(history.state, "", link);
  currentRoute.set(read());
}

export function updateParams(changes: Params): void {
  replace(linkHere(changes));
}
