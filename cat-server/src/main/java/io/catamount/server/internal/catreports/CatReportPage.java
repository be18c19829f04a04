package io.catamount.server.internal.catreports;

/** One of CAT's reports. */
interface CatReportPage {
    /** The report alone, as {@code /cat/r/model} has it. */
    CatElement report(CatPageRequest visit);

    /** What {@code forceDownload} gives. */
    default CatElement page(CatPageRequest visit) {
        return new CatElement().child("report", report(visit));
    }
}
