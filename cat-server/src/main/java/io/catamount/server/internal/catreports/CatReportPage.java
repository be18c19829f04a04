package io.catamount.server.internal.catreports;

/** Builds the documents of one of CAT's reports. */
interface CatReportPage {
    /** The report alone, as {@code /cat/r/model} has it. */
    CatElement report(CatPageRequest request);

    /** What {@code forceDownload} gives. */
    default CatElement page(CatPageRequest request) {
        return new CatElement().child("report", report(request));
    }
}
