package io.catamount.common.window;

/** One bucket of a {@link LeapArray}. Its start never changes: a later bucket is another object. */
public final class WindowWrap<T> {
    private final long startMillis;
    private final T value;

    WindowWrap(long startMillis, T value) {
        this.startMillis = startMillis;
        this.value = value;
    }

    public long startMillis() {
        return startMillis;
    }

    public T value() {
        return value;
    }
}
