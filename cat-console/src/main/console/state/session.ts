import { Signal } from "./Signal";

export const ROLES = ["viewer", "editor", "admin"] as const;

export type Role = (typeof ROLES)[number];

export interface Session {
  user: { name: string; role: Role } | null;
  csrfToken: string | null;
  needsSetup: boolean;
  demo: boolean;
  now: number;
}

/** Undefined until the server has answered. */
export const session = new Signal<Session | undefined>(undefined);

/** The server's answer that nobody is signed in, held back while the page has a draft. */
export const sessionEnded = new Signal<Session | undefined>(undefined);

export function hasRole(least: Role): boolean {
  const user = session.value?.user;
  return !!user && ROLES.indexOf(user.role) >= ROLES.indexOf(least);
}

/** The time of the oldest report. Before it, a count of zero means no data, not no calls. */
export const recordsBegin = new Signal(0);
