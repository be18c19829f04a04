import { useEffect, useState } from "preact/hooks";
import { apiUrl, get } from "../api/http";
import type { Load } from "../api/useLoad";
import type { Params } from "../state/route";

const RECONNECT_MS = 3000;

/** An answer is due every second. */
const STALLED_MS = 4000;

/** A connection whose other end has vanished reports no error. */
const SILENT_STREAM_MS = 15_000;

/** Follows a stream of server-sent events. A hidden tab closes its stream, since the server allows few. */
export function useStream<T>(path: string, params: Params, paused: boolean): Load<T> & { stalled: boolean } {
  const url = apiUrl(`${path}/stream`, params);
  const [answer, setAnswer] = useState<{ url: string; data?: T; error?: Error }>();
  const [attempt, setAttempt] = useState(0);
  const [stalled, setStalled] = useState(false);
  const reload = () => setAttempt((count) => count + 1);

  useEffect(() => {
    setStalled(false);
    const timer = paused || answer?.error ? undefined : setTimeout(() => setStalled(true), STALLED_MS);
    return () => clearTimeout(timer);
  }, [url, answer, paused]);

  useEffect(() => {
    const ended = new AbortController();
    document.addEventListener("visibilitychange", reload, { signal: ended.signal });
    const stream = (paused && answer?.url === url) || document.hidden ? undefined : new EventSource(url);
    let retry = stream && setTimeout(reload, SILENT_STREAM_MS);
    const retryAfter = (ms: number) => {
      clearTimeout(retry);
      retry = setTimeout(reload, ms);
    };
    stream?.addEventListener("message", (event) => {
      retryAfter(SILENT_STREAM_MS);
      setAnswer({ url, data: JSON.parse(String(event.data)) as T });
    });
    stream?.addEventListener("error", () => {
      stream.close();
      retryAfter(RECONNECT_MS);
      // A stream does not say why it failed. A plain request returns either the reason or the data.
      get<T>(path, params, ended.signal).then(
        (data) => ended.signal.aborted || setAnswer({ url, data }),
        (error: Error) => ended.signal.aborted || setAnswer({ url, error }),
      );
    });
    return () => {
      ended.abort();
      stream?.close();
      clearTimeout(retry);
    };
  }, [url, attempt, paused && answer?.url === url]);

  return { ...(answer?.url === url && answer), reload, stalled };
}
