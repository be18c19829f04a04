/** What separates the items of a typed list, in English or Chinese. The server's `PastedText.COMMA` has the same. */
export const COMMAS = /[,，、;；]/g;

/** A JSON value without the spaces that pasting leaves around its texts. A text of nothing else is left out. */
export function trimmed<V>(value: V): V {
  if (typeof value === "string") {
    return (value.trim() || undefined) as V;
  }
  if (Array.isArray(value)) {
    return value.map(trimmed).filter((item) => item !== undefined) as V;
  }
  return typeof value === "object" && value !== null
    ? (Object.fromEntries(Object.entries(value).map(([key, item]) => [key, trimmed(item)])) as V)
    : value;
}
