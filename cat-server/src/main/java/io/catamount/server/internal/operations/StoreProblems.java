package io.catamount.server.internal.operations;

import io.catamount.consumer.report.Caveat;
import io.catamount.consumer.store.StoreException;
import io.catamount.server.internal.web.Api;
import io.catamount.server.internal.web.ProblemException;
import io.catamount.server.internal.web.RouteRegistry;
import io.catamount.store.internal.document.StaleDocumentException;

/** What any route answers when the store fails it. */
public final class StoreProblems implements Api {
    @Override
    public void mount(RouteRegistry routes) {
        routes.mapException(
                StaleDocumentException.class,
                (e, request) -> ProblemException.conflict(String.valueOf(e.getMessage())));
        routes.mapException(
                StoreException.class,
                (e, request) -> new ProblemException(
                        503, Caveat.Reason.STORE_DOWN.label(), request + " needs the store, and " + e.getMessage()));
    }
}
