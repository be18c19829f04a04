import { createContext } from "preact";
import { useContext } from "preact/hooks";
import { currentRoute, linkHere, linkTo, type Params, param, updateParams } from "./route";

/** The page that a chart or a table belongs to: the one in the URL, or on a dashboard the one that it was pinned from. */
export interface PageView {
  params: URLSearchParams;
  param(name: string): string | undefined;
  linkTo(page: string, params?: Params): string;
  linkHere(changes: Params): string;
  /** For a table's order and page. */
  updateParams(changes: Params): void;
  onDashboard: boolean;
}

export const PinnedPage = createContext<PageView | undefined>(undefined);

export function usePageView(): PageView {
  const { params } = currentRoute.value;
  return useContext(PinnedPage) ?? { params, param, linkTo, linkHere, updateParams, onDashboard: false };
}
