package io.catamount.catctl.catimport;

import org.jspecify.annotations.Nullable;

/** Some calls of one type: those of a name, of a host, of both, or all. */
record CatKey(String type, @Nullable String name, @Nullable String host) {
    CatKey withName(@Nullable String other) {
        return new CatKey(type, other, host);
    }

    CatKey withHost(@Nullable String other) {
        return new CatKey(type, name, other);
    }

    CatKey wholeType() {
        return new CatKey(type, null, null);
    }

    boolean isLeaf() {
        return name != null && host != null;
    }
}
