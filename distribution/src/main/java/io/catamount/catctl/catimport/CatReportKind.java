package io.catamount.catctl.catimport;

import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** The reports whose history is imported. */
enum CatReportKind {
    TRANSACTION("t"),
    EVENT("e"),
    PROBLEM("p");

    /** Below {@code /cat/r/}. */
    final String page;

    CatReportKind(String page) {
        this.page = page;
    }

    /** In CAT and here alike. */
    String label() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** By the root of a page's XML, or of a report alone. */
    static Optional<CatReportKind> ofRoot(String root) {
        return Stream.of(values())
                .filter(kind -> root.equals(kind.label()) || root.equals(kind.label() + "-report"))
                .findFirst();
    }
}
