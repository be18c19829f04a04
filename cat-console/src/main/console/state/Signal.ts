import { useLayoutEffect, useState } from "preact/hooks";

/** A value that lives outside the components. Setting it re-renders those that subscribe with `useSignal`. */
export class Signal<T> {
  private readonly listeners = new Set<(value: T) => void>();

  constructor(private current: T) {}

  get value(): T {
    return this.current;
  }

  set(value: T): void {
    this.current = value;
    this.listeners.forEach((listener) => listener(value));
  }

  subscribe(listener: (value: T) => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }
}

export function useSignal<T>(signal: Signal<T>): T {
  const [, setSeen] = useState(signal.value);
  useLayoutEffect(() => signal.subscribe(setSeen), [signal]);
  return signal.value;
}
