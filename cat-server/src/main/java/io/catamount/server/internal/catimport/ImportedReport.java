package io.catamount.server.internal.catimport;

import io.catamount.common.internal.input.Doc;
import java.util.Locale;

/** The reports whose history is imported. */
@Doc(name = "ImportedReport")
public enum ImportedReport {
    TRANSACTION,
    EVENT,
    PROBLEM;

    /** In CAT and here alike. */
    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
