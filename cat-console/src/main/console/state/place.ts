import { askBeforeDiscarding, editingInDialog } from "./drafts";
import { Watched } from "./Watched";

/** An undefined value is left out. An empty one is kept, since a dimension can be empty. */
export type Params = Record<string, string | number | undefined>;

export interface Place {
  page: string;
  params: URLSearchParams;
}

/** What follows the viewer from page to page. */
const SHARED = ["service", "range", "from", "to", "compare"];

/** All view state is in the URL's fragment, so the console works under any path and the server needs to know no page. */
export const place = new Watched(read());

/** The parameters that say which form a page shows. */
const SUBJECTS = ["tab", "service", "name", "id"];

addEventListener("hashchange", () => {
  const [from, to] = [place.value, read()];
  const sameForm = from.page === to.page && SUBJECTS.every((name) => from.params.get(name) === to.params.get(name));
  // A dialog goes with its row, which any filter or order can take off the page.
  if (sameForm && !editingInDialog.value) {
    place.set(to);
    return;
  }
  // Back cannot be refused, so the page stays as it is during the question, and gets its URL again afterwards.
  askBeforeDiscarding(
    document,
    () => place.set(read()),
    () => history.pushState(null, "", `#/${from.page}${queryString(Object.fromEntries(from.params))}`),
  );
});

function read(): Place {
  const [, page = "", query = ""] = /^#?\/?([^?]*)\??(.*)$/s.exec(location.hash) ?? [];
  return { page, params: new URLSearchParams(query) };
}

export function param(name: string): string | undefined {
  return place.value.params.get(name) ?? undefined;
}

/** The parameter if it is one of the choices, and otherwise the first choice. */
export function choice<T extends string>(name: string, choices: readonly [T, ...T[]]): T {
  return choices.find((one) => one === param(name)) ?? choices[0];
}

export function queryString(params: Params): string {
  const given = Object.entries(params).flatMap(([name, value]) => (value === undefined ? [] : [[name, String(value)]]));
  return given.length === 0 ? "" : `?${new URLSearchParams(given)}`;
}

export function linkTo(page: string, params: Params = {}): string {
  const shared = Object.fromEntries(SHARED.map((name) => [name, param(name)]));
  return `#/${page}${queryString({ ...shared, ...params })}`;
}

export function linkHere(changes: Params): string {
  return linkTo(place.value.page, { ...Object.fromEntries(place.value.params), ...changes });
}

export function go(link: string): void {
  location.hash = link;
}

/** For when the page's draft has no use any more. */
export function goWithoutAsking(link: string): void {
  history.pushState(null, "", link);
  place.set(read());
}

/** Leaves no step in the browser's history. */
export function replace(link: string): void {
  history.replaceState(history.state, "", link);
  place.set(read());
}

export function adjust(changes: Params): void {
  replace(linkHere(changes));
}
