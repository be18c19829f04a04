import { t } from "../i18n/translate";
import { followServerClock } from "../state/clock";
import { hasDraft } from "../state/drafts";
import { chosenEnvironment, type Params, queryString } from "../state/route";
import { fleet } from "../state/services";
import { recordsBegin, session, sessionEnded } from "../state/session";
import type { Answers, Problem, Session } from "./generated";

const REQUEST_TIMEOUT_MS = 30_000;

/** An error that the browser found has only some of a problem document's fields. Bounds are in the API's units. */
export type ProblemDetails = Partial<Problem> & { minLength?: number };

export class ApiError extends Error {
  constructor(
    message: string,
    readonly status: number,
    readonly problem: ProblemDetails = {},
  ) {
    super(message);
  }

  get reason(): string | undefined {
    return this.problem.reason;
  }
}

/** Whether a change was refused because its revision was stale. */
export function isConflict(error: unknown): boolean {
  return error instanceof ApiError && error.reason === "conflict";
}

/** The routes that answer for one environment even without a domain. */
const BY_ENVIRONMENT = /^(reports\/.*|instances|hanging|slos|diagnosis|deploys|traces|explore.*)$/;

/** Relative, so that it holds under a proxy's sub-path. */
export function apiUrl(path: string, params: Params = {}): string {
  const scoped = BY_ENVIRONMENT.test(path) || (params.domain !== undefined && !path.startsWith("traces/"));
  return `api/v1/${path}${queryString(scoped ? { environment: chosenEnvironment(), ...params } : params)}`;
}

/** A name as one segment of a path. A URL would drop one that is blank or only dots, and reach another route. */
export function nameInPath(name: string): string {
  if (/^\s*\.{0,2}\s*$/.test(name)) {
    throw new ApiError(t("This field is required."), 400, { field: "name", reason: "required" });
  }
  return encodeURIComponent(name);
}

export function get<T>(path: string, params: Params = {}, signal?: AbortSignal): Promise<T> {
  return request(apiUrl(path, params), { signal });
}

/** For a route that sends events with the share that is done, and then one with the answer. */
export async function getWithProgress<T>(
  path: string,
  params: Params,
  signal: AbortSignal,
  onProgress: (done: number) => void,
): Promise<T> {
  const response = await respond(apiUrl(path, params), { signal, headers: { Accept: "text/event-stream" } });
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  let text = "";
  for (let chunk = await reader?.read(); chunk && !chunk.done; chunk = await reader?.read()) {
    const events = (text + chunk.value).split("\n\n");
    text = events.pop() ?? "";
    for (const event of events) {
      const data: unknown = JSON.parse(event.slice(event.indexOf("data:") + "data:".length));
      if (event.startsWith("event: answer")) {
        return data as T;
      }
      onProgress(data as number);
    }
  }
  throw new ApiError(t("The server cannot be reached."), 0);
}

export function send<T>(method: "POST" | "PUT" | "DELETE", url: string, body?: object): Promise<T> {
  return request(url, {
    method,
    headers: { "Content-Type": "application/json", "Catamount-CSRF": session.value?.csrfToken ?? "" },
    body: body ? JSON.stringify(body) : null,
  });
}

export async function loadSession(): Promise<void> {
  const answer = await request<Session>("session", {});
  if (!answer.user && hasDraft()) {
    sessionEnded.set(answer);
  } else {
    await startSession(answer);
  }
}

export async function signOut(): Promise<void> {
  await send("DELETE", "session");
  await startSession(await request<Session>("session", {}));
}

export async function startSession(answer: Session): Promise<void> {
  if (answer.user) {
    const known = await request<Answers["domains"]>(apiUrl("domains"), {});
    recordsBegin.set(known.recordsBegin);
    fleet.set(known);
  }
  session.set(answer);
  sessionEnded.set(undefined);
  followServerClock(answer.now);
}

async function request<T>(url: string, init: RequestInit): Promise<T> {
  const response = await respond(url, init);
  return (response.status === 204 ? undefined : await response.json()) as T;
}

async function respond(url: string, init: RequestInit): Promise<Response> {
  // Without a timeout, a hung server would leave stale numbers on screen.
  const timeout = AbortSignal.timeout(REQUEST_TIMEOUT_MS);
  const response = await fetch(url, { ...init, signal: AbortSignal.any([timeout, init.signal ?? timeout]) }).catch(
    () => {
      throw new ApiError(
        t(timeout.aborted ? "The server did not answer in time." : "The server cannot be reached."),
        0,
      );
    },
  );
  if (response.ok) {
    return response;
  }
  // A 403 may mean that another tab has signed in anew, which changes the CSRF token.
  if ([401, 403].includes(response.status) && session.value?.user && !sessionEnded.value) {
    await loadSession();
  }
  if (response.status === 401 && sessionEnded.value && url !== "session") {
    throw new ApiError(t("Your session had ended, so nothing was done. Try again."), 401);
  }
  // A proxy's error page is no problem document.
  const problem = (await response.json().catch(() => ({}))) as ProblemDetails;
  const detail = problem.detail ?? t("The server returned HTTP {status}.", { status: response.status });
  throw new ApiError(detail, response.status, problem);
}
