import type { Answers, Dashboard } from "../api/generated";
import { ApiError, apiUrl, get, nameInPath, send } from "../api/http";
import type { Stored } from "../forms/useDraft";
import { linkTo, type Params } from "../state/route";
import { hasRole, session } from "../state/session";

const MAX_NAME_CHARS = 50;

export function storedIn({ dashboards, revisions }: Answers["dashboards"]): Stored<Dashboard> | undefined {
  const [value] = dashboards;
  return value && { value, revision: revisions[value.name] };
}

export async function loadDashboard(name: string): Promise<Stored<Dashboard> | undefined> {
  return storedIn(await get("dashboards", { name }));
}

/** Without a revision, it must be new. */
export async function saveDashboard(value: Dashboard, revision: Stored["revision"]): Promise<Stored<Dashboard>> {
  const url = apiUrl(`dashboards/${nameInPath(value.name)}`, revision === undefined ? { new: "true" } : { revision });
  const saved = await send<Answers["saveDashboard"]>("PUT", url, value);
  return { value: saved.dashboard, revision: saved.revision };
}

/** Names it after its title. All teams share the names, so one that is taken gets a suffix. */
export async function createDashboard(value: Omit<Dashboard, "name">): Promise<Dashboard> {
  const words = value.title.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? ["dashboard"];
  const name = [...words.join("-")].slice(0, MAX_NAME_CHARS).join("");
  try {
    return (await saveDashboard({ ...value, name }, undefined)).value;
  } catch (error) {
    if (!(error instanceof ApiError && error.reason === "taken")) {
      throw error;
    }
    const suffix = Math.random().toString(36).slice(2, 6);
    return (await saveDashboard({ ...value, name: `${name}-${suffix}` }, undefined)).value;
  }
}

export function mayCreate(): boolean {
  const user = session.value?.user;
  return hasRole("editor") && !!(user?.allServices || user?.teams?.length);
}

export function mayChange({ team }: Dashboard): boolean {
  const user = session.value?.user;
  return hasRole("editor") && !!(user?.allServices || (team !== undefined && user?.teams?.includes(team)));
}

/** The variables that it has a default for, as the URL has them. */
export function defaultsOf({ service, environment, range }: Dashboard): Params {
  return {
    ...(service && { service }),
    ...(environment && { environment }),
    ...(range && { range, from: undefined, to: undefined }),
  };
}

export function dashboardLink(dashboard: Dashboard): string {
  return linkTo("dashboard", { name: dashboard.name, compare: undefined, ...defaultsOf(dashboard) });
}
