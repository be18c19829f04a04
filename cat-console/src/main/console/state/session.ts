import { Watched } from "./Watched";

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
export const session = new Watched<Session | undefined>(undefined);

/** The server's answer that nobody is signed in, held back while the page has a draft. */
export const sessionEnded = new Watched<Session | undefined>(undefined);

export function hasRole(least: Role): boolean {
  const user = session.value?.user;
  return !!user && ROLES.indexOf(user.role) >= ROLES.indexOf(least);
}
