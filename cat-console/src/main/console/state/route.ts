import { askBeforeDiscarding, editingInDialog } from "./drafts";
import { Signal } from "./Signal";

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
const FORM_PARAMS = ["tab", "service", "name", "id"];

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

export function linkTo(page: string, params: Params = {}): string {
  const shared = Object.fromEntries(SHARED_PARAMS.map((name) => [name, param(name)]));
  return `#/${page}${queryString({ ...shared, ...params })}`;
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
