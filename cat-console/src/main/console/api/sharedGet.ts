import type { Params } from "../state/route";
import { apiUrl, get } from "./http";

const running = new Map<string, { answer: Promise<unknown>; controller: AbortController; waiting: number }>();

/** Those who ask the same at the same time, as a dashboard's panels do, share one request. It ends when all have left. */
export function sharedGet<T>(path: string, params: Params, signal: AbortSignal): Promise<T> {
  const url = apiUrl(path, params);
  let request = running.get(url);
  if (!request || request.controller.signal.aborted) {
    const controller = new AbortController();
    const answer = get(path, params, controller.signal).finally(
      () => running.get(url)?.controller === controller && running.delete(url),
    );
    request = { answer, controller, waiting: 0 };
    running.set(url, request);
  }
  const joined = request;
  joined.waiting++;
  signal.addEventListener("abort", () => --joined.waiting === 0 && joined.controller.abort());
  return joined.answer as Promise<T>;
}
