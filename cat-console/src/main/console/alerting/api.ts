import { apiUrl, nameInPath, send } from "../api/http";
import type { Stored } from "../forms/useDraft";

/** Creates, changes or renames a rule or an SLO, and loads it for its new revision. */
export async function saveNamed<V extends { name: string }>(
  collection: "rules" | "slos",
  value: V,
  { value: old, revision }: Stored<V>,
  load: (name: string) => Promise<Stored<V> | undefined>,
): Promise<Stored<V>> {
  const [name, params] = revision === undefined ? [value.name, { new: "true" }] : [old.name, { revision }];
  await send("PUT", apiUrl(`${collection}/${nameInPath(name)}`, params), value);
  return (await load(value.name)) ?? { value, revision: undefined };
}

export function senderUrl(name: string, params: Parameters<typeof apiUrl>[1] = {}): string {
  return apiUrl(`senders/${nameInPath(name)}`, params);
}

/** Where this browser reaches the console. Without `public-url`, the server has notifications link there. */
export function consoleBaseUrl(): string {
  return new URL(".", location.href).href;
}
