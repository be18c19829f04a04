package io.catamount.server.internal.catpages;

/** One of CAT's reports. */
interface Page {
    /** The report alone, as {@code /cat/r/model} has it. */
    Element report(Visit visit);

    /** What {@code forceDownload} gives. */
    default Element page(Visit visit) {
        return new Element().child("report", report(visit));
    }
}
