package io.catamount.consumer.store;

import org.jspecify.annotations.Nullable;

/** A small text in a store. Its value is null where there is none. */
public record Document(
        String collection, String key, @Nullable String value) {}
