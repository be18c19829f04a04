package io.catamount.common.internal.profile;

import org.jspecify.annotations.Nullable;

/** A span's type and name. */
public final class SpanName {
    public final String type;
    public final String name;

    public SpanName(String type, String name) {
        this.type = type;
        this.name = name;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof SpanName
                && type.equals(((SpanName) other).type)
                && name.equals(((SpanName) other).name);
    }

    @Override
    public int hashCode() {
        return type.hashCode() * 31 + name.hashCode();
    }
}
