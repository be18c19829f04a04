import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { isConflict } from "../api/http";
import { merge, same } from "./merge";

/** A document as the server has it. One that is yet to be created has no revision. */
export interface Stored<V = unknown> {
  value: V;
  revision: string | number | undefined;
}

export interface DocumentSource<S extends Stored> {
  /** What the form starts from. It follows a newer one for as long as nothing is edited. */
  stored: S;
  /** The newest version of the base, or undefined if it has been deleted. */
  load(base: S): Promise<S | undefined>;
  /** Sends the value with the base's revision, and gives what is stored afterwards. */
  save(value: S["value"], base: S): Promise<S>;
}

interface State<S extends Stored> {
  base: S;
  value: S["value"];
  /** Set from a refused save until the user has decided. Theirs is undefined if they deleted it. */
  conflict?: { theirs: S | undefined };
}

export interface Draft<S extends Stored> extends State<S> {
  edited: boolean;
  change(value: S["value"]): void;
  /** Whether it was saved, and the form holds nothing else. */
  save(): Promise<boolean>;
  /** The same for another write, such as a reset, whose answer takes the place of the draft. */
  replace(write: (base: S) => Promise<S>): Promise<boolean>;
  /** Resolves a conflict: editing continues from this base, with this value. */
  rebase(base: S, value: S["value"]): void;
}

export function useDraft<S extends Stored>(source: DocumentSource<S>): Draft<S> {
  const [shown, show] = useState<State<S>>({ base: source.stored, value: source.stored.value });
  // A save's response must see what was typed since the request, not the state of that render.
  const state = useRef(shown);
  const set = (next: State<S>) => {
    state.current = next;
    show(next);
  };
  const isEdited = ({ base, value }: State<S>) => !same(base.value, value);

  useLayoutEffect(() => {
    if (!isEdited(state.current) && !state.current.conflict) {
      set({ base: source.stored, value: source.stored.value });
    }
  }, [source.stored.revision]);

  async function commit(write: (base: S) => Promise<S>, sent = state.current.value): Promise<boolean> {
    const { base } = state.current;
    try {
      const saved = await write(base);
      const untouched = state.current.value === sent;
      set({ base: saved, value: untouched ? saved.value : merge(sent, state.current.value, saved.value).value });
      return untouched;
    } catch (error) {
      if (!isConflict(error)) {
        throw error;
      }
      const theirs = await source.load(base);
      if (theirs?.revision === base.revision) {
        throw error;
      }
      // The answer to an earlier save was lost, or somebody else made the very same change.
      if (theirs && !same(sent, base.value) && same(theirs.value, sent)) {
        return commit(() => Promise.resolve(theirs), sent);
      }
      // The revision may cover more than this form, as that of a list covers its other items.
      if (theirs && same(theirs.value, base.value)) {
        set({ ...state.current, base: theirs });
        return commit(write, sent);
      }
      set({ ...state.current, conflict: { theirs } });
      return false;
    }
  }

  return {
    ...shown,
    edited: isEdited(shown),
    change: (value) => set({ ...state.current, value }),
    save() {
      const { value } = state.current;
      return commit((base) => source.save(value, base));
    },
    replace: (write) => commit(write),
    rebase: (base, value) => set({ base, value }),
  };
}
