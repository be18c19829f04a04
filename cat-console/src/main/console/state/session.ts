import type { Role, Session } from "../api/generated";
import { Signal } from "./Signal";

/** Each may do all that those before it may. */
export const ROLES: Role[] = ["viewer", "editor", "admin"];

/** Undefined until the server has answered. */
export const session = new Signal<Session | undefined>(undefined);

/** The server's answer that nobody is signed in, held back while the page has a draft. */
export const sessionEnded = new Signal<Session | undefined>(undefined);

export function hasRole(least: Role): boolean {
  const user = session.value?.user;
  return !!user && ROLES.indexOf(user.role) >= ROLES.indexOf(least);
}

/** An administrator who is held to some services manages only their teams' senders. */
export function administersAll(): boolean {
  const user = session.value?.user;
  return hasRole("admin") && !user?.teams && !user?.domains && !user?.environments;
}

/** The time of the oldest report. Before it, a count of zero means no data, not no calls. */
export const recordsBegin = new Signal(0);
