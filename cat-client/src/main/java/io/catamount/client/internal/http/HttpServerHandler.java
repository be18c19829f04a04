package io.catamount.client.internal.http;

import io.catamount.client.Catamount;
import io.catamount.client.Transaction;
import io.catamount.client.internal.peer.AppHeader;
import io.catamount.client.internal.peer.ServiceNameProbe;
import io.catamount.client.internal.trace.Call;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Starts the transaction of an incoming HTTP request, whichever server or framework received it. Safe for any thread. */
public final class HttpServerHandler {
    private final Catamount cat;
    private final String ownDomain;
    private final UnroutedPaths paths = new UnroutedPaths();
    private final RoutePredictor predictor = new RoutePredictor(paths);

    public HttpServerHandler(Catamount cat) {
        this.cat = cat;
        this.ownDomain = AppHeader.encode(cat.domain());
    }

    /**
     * Starts the request's transaction, which is no thread's current one.
     *
     * @param path decoded, and without a query or parameters such as a session's id
     */
    public IncomingRequest begin(
            String method,
            String path,
            Supplier<@Nullable String> remoteAddress,
            Function<String, @Nullable String> requestHeaders,
            BiConsumer<String, String> responseHeaders) {
        String shape = UnroutedPaths.shapeOf(path);
        Transaction transaction = cat.entry("URL", paths.nameIfKnown(shape), requestHeaders)
                .detach()
                .data("method", method)
                .data("path", path);
        ((Call) transaction).setHttpMethod(method);
        // A browser is neither told the application's name nor made a caller in the reports.
        boolean named = AppHeader.decode(requestHeaders.apply(AppHeader.NAME)) != null;
        if (named) {
            transaction.host(remoteAddress.get());
        }
        if (!ownDomain.isEmpty() && (named || ServiceNameProbe.shouldAnswer(requestHeaders, remoteAddress))) {
            responseHeaders.accept(AppHeader.NAME, ownDomain);
        }
        return new IncomingRequest(transaction, paths, predictor, shape);
    }
}
