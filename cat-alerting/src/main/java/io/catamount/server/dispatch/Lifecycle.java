package io.catamount.server.dispatch;

/** Something that begins stopped. Starting what runs, or stopping what does not, has no effect. */
public interface Lifecycle {
    default void start() {}

    default void stop() {}
}
