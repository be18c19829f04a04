package io.catamount.spring.internal;

import io.catamount.client.internal.http.IncomingRequest;
import java.util.List;
import java.util.function.Supplier;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.core.Ordered;
import org.springframework.util.function.SingletonSupplier;
import org.springframework.web.reactive.HandlerAdapter;
import org.springframework.web.reactive.HandlerMapping;
import org.springframework.web.reactive.HandlerResult;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;

/** Names a request by its route and applies that route's rules. WebFlux has no interceptors, so this wraps the real adapters. */
final class WebFluxRouteAdapter implements HandlerAdapter, Ordered {
    private static final String OF_THE_GATEWAY = "org.springframework.cloud.gateway.support.ServerWebExchangeUtils.";
    private static final String GATEWAY_ROUTE = OF_THE_GATEWAY + "gatewayRoute";
    private static final String GATEWAY_PATTERN = OF_THE_GATEWAY + "gatewayPredicateMatchedPathAttr";

    private final Supplier<List<HandlerAdapter>> others;

    WebFluxRouteAdapter(ObjectProvider<HandlerAdapter> adapters) {
        others = SingletonSupplier.of(() -> adapters.orderedStream()
                .filter(adapter -> !(adapter instanceof WebFluxRouteAdapter))
                .toList());
    }

    /** Without the context path, which a forwarded header can set to anything. */
    static void name(IncomingRequest incoming, ServerWebExchange exchange) {
        incoming.route(
                "",
                exchange.getAttribute(
                        exchange.getAttribute(GATEWAY_ROUTE) != null
                                ? GATEWAY_PATTERN
                                : HandlerMapping.BEST_MATCHING_PATTERN_ATTRIBUTE));
    }

    @Override
    public int getOrder() {
        return HIGHEST_PRECEDENCE;
    }

    @Override
    public boolean supports(Object handler) {
        return others.get().stream().anyMatch(adapter -> adapter.supports(handler));
    }

    @Override
    public Mono<HandlerResult> handle(ServerWebExchange exchange, Object handler) {
        Supplier<Mono<HandlerResult>> work = () -> others.get().stream()
                .filter(adapter -> adapter.supports(handler))
                .findFirst()
                .orElseThrow()
                .handle(exchange, handler);
        if (!(exchange.getAttribute(WebFluxRequestFilter.REQUEST) instanceof IncomingRequest incoming)) {
            return work.get();
        }
        name(incoming, exchange);
        return WebFluxRequestFilter.inTurn(incoming, incoming.admitRoutedOrCovered(), exchange, work);
    }
}
