type Fields = Record<string, unknown>;

/** Tells apart the objects whose other fields mean different things, as a threshold does under another measure. */
export type KindOf = (item: Fields) => unknown;

/** Together with its kind, these fields identify an item of a list across edits. */
const IDENTIFYING_FIELDS = ["name", "domain", "rule", "severity", "pattern"];

export interface Merged<V> {
  value: V;
  /** Both sides changed the same value, or one edited an item that the other removed. */
  clashed: boolean;
}

/** Equality of JSON values. The order of keys, and keys without a value, make no difference. */
export function same(one: unknown, other: unknown): boolean {
  return canonical(one) === canonical(other);
}

/** A three-way merge of JSON values. In a clash, an edit wins over a removal, and otherwise mine wins. */
export function merge<V>(base: V, mine: V, theirs: V, kindOf: KindOf = ({ type, kind }) => [type, kind]): Merged<V> {
  let clashed = false;

  function values(base: unknown, mine: unknown, theirs: unknown): unknown {
    if (same(base, mine)) {
      return theirs;
    }
    if (same(base, theirs) || same(mine, theirs)) {
      return mine;
    }
    if (Array.isArray(mine) && Array.isArray(theirs)) {
      return lists(Array.isArray(base) ? base : [], mine, theirs);
    }
    if (isObject(mine) && isObject(theirs) && same(kindOf(mine), kindOf(theirs))) {
      const old = isObject(base) ? base : {};
      const keys = Object.keys({ ...theirs, ...mine });
      return Object.fromEntries(keys.map((key) => [key, values(old[key], mine[key], theirs[key])]));
    }
    clashed = true;
    return mine;
  }

  /** Their items keep their order, and those that only I have follow. */
  function lists(base: unknown[], mine: unknown[], theirs: unknown[]): unknown[] {
    const [myOrigins, theirOrigins] = [origins(base, mine, kindOf), origins(base, theirs, kindOf)];
    const survivesRemoval = (item: unknown, origin: number) => {
      const edited = !same(item, base[origin]);
      clashed ||= edited;
      return edited;
    };
    const theyAdded = new Set(theirs.filter((_, index) => theirOrigins[index] === undefined).map(canonical));
    const fromTheirs = theirs.flatMap((item, index) => {
      const origin = theirOrigins[index];
      if (origin === undefined) {
        return [item];
      }
      const myIndex = myOrigins.indexOf(origin);
      return myIndex >= 0 ? [values(base[origin], mine[myIndex], item)] : survivesRemoval(item, origin) ? [item] : [];
    });
    const onlyMine = mine.filter((item, index) => {
      const origin = myOrigins[index];
      return origin === undefined
        ? !theyAdded.has(canonical(item))
        : !theirOrigins.includes(origin) && survivesRemoval(item, origin);
    });
    return [...fromTheirs, ...onlyMine];
  }

  const value = values(base, mine, theirs) as V;
  return { value, clashed };
}

/**
 * For each item, the index of the base's item that it equals or was edited from. One that is about something else is new,
 * however alike: otherwise an edit of the old item would be applied to it.
 */
function origins(base: unknown[], items: unknown[], kindOf: KindOf): (number | undefined)[] {
  const free = new Set(base.keys());
  const found: (number | undefined)[] = [];
  const identity = (item: unknown) =>
    canonical(isObject(item) ? [kindOf(item), IDENTIFYING_FIELDS.map((field) => item[field])] : item);
  for (const keyOf of [canonical, identity]) {
    const candidates = Map.groupBy(free, (origin) => keyOf(base[origin]));
    items.forEach((item, index) => {
      found[index] ??= candidates.get(keyOf(item))?.shift();
      free.delete(found[index] ?? -1);
    });
  }
  return found;
}

function isObject(value: unknown): value is Fields {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function canonical(value: unknown): string | undefined {
  return JSON.stringify(value, (_, part: unknown) =>
    isObject(part) ? Object.fromEntries(Object.entries(part).sort(([one], [other]) => (one < other ? -1 : 1))) : part,
  );
}
