package io.catamount.spring.internal;

import io.catamount.client.Catamount;
import io.catamount.client.internal.http.HttpServerHandler;
import io.catamount.client.internal.http.IncomingRequest;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.springframework.core.Ordered;
import org.springframework.http.HttpStatusCode;
import org.springframework.http.server.PathContainer;
import org.springframework.http.server.reactive.HttpHandler;
import org.springframework.http.server.reactive.HttpHandlerDecoratorFactory;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.http.server.reactive.ServerHttpResponse;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.server.WebFilter;
import org.springframework.web.server.WebFilterChain;
import reactor.core.publisher.Mono;
import reactor.core.publisher.SignalType;

/**
 * Records WebFlux's requests. Only a decorator sees the status that an error becomes, and only a filter sees
 * the error, so this is both.
 */
final class WebFluxRequestFilter implements HttpHandlerDecoratorFactory, WebFilter, Ordered {
    static final String REQUEST = IncomingRequest.class.getName();

    /** As nginx and Envoy's users know it. */
    private static final int CALLER_WENT_AWAY = 499;

    private final HttpServerHandler handler;
    private final String contextKey;

    WebFluxRequestFilter(Catamount cat) {
        handler = new HttpServerHandler(cat);
        contextKey = TraceContextAccessor.keyOf(cat);
    }

    @Override
    public int getOrder() {
        return HIGHEST_PRECEDENCE;
    }

    @Override
    public HttpHandler apply(HttpHandler next) {
        return (request, response) -> Mono.defer(() -> {
            IncomingRequest incoming = begin(request, response);
            return Mono.defer(() -> next.handle(request, response))
                    .doOnError(incoming::fail)
                    .doFinally(signal -> {
                        HttpStatusCode status = response.getStatusCode();
                        boolean unanswered = signal == SignalType.ON_ERROR && !response.isCommitted();
                        if (signal == SignalType.CANCEL && !response.isCommitted()) {
                            incoming.transaction().status("cancelled");
                            incoming.end(CALLER_WENT_AWAY);
                            return;
                        }
                        incoming.end(unanswered ? 500 : status == null ? 200 : status.value());
                    })
                    .contextWrite(context -> context.put(this, incoming)
                            .put(contextKey, incoming.transaction().context()));
        });
    }

    private IncomingRequest begin(ServerHttpRequest request, ServerHttpResponse response) {
        InetSocketAddress remote = request.getRemoteAddress();
        return handler.begin(
                request.getMethod().name(),
                decoded(request.getPath()),
                () -> remote == null ? null : remote.getHostString(),
                request.getHeaders()::getFirst,
                response.getHeaders()::set);
    }

    private static String decoded(PathContainer path) {
        return path.elements().stream()
                .map(element ->
                        element instanceof PathContainer.PathSegment segment ? segment.valueToMatch() : element.value())
                .collect(Collectors.joining());
    }

    @Override
    public Mono<Void> filter(ServerWebExchange exchange, WebFilterChain chain) {
        return Mono.deferContextual(context -> {
            IncomingRequest incoming = context.getOrDefault(this, null);
            if (incoming == null) {
                return chain.filter(exchange);
            }
            ServerHttpRequest request = exchange.getRequest();
            exchange.getAttributes().put(REQUEST, incoming);
            long waitNanos = incoming.admit(
                    decoded(request.getPath().pathWithinApplication()),
                    request.getURI().getRawQuery(),
                    true);
            // A preflight request has a route, but comes to no handler.
            return inTurn(incoming, waitNanos, exchange, () -> chain.filter(exchange))
                    .doOnError(incoming::handled)
                    .doOnCancel(() -> WebFluxRouteAdapter.name(incoming, exchange))
                    .doOnTerminate(() -> WebFluxRouteAdapter.name(incoming, exchange));
        });
    }

    /** Answers a refused request, and puts any other off until its turn without holding a thread. */
    static <T> Mono<T> inTurn(
            IncomingRequest incoming, long waitNanos, ServerWebExchange exchange, Supplier<Mono<T>> work) {
        ServerHttpResponse response = exchange.getResponse();
        if (incoming.isRefused()) {
            response.setRawStatusCode(incoming.refuse(response.getHeaders()::set));
            return response.setComplete().then(Mono.empty());
        }
        return waitNanos == 0
                ? work.get()
                : Mono.delay(Duration.ofNanos(waitNanos)).then(Mono.defer(work));
    }
}
