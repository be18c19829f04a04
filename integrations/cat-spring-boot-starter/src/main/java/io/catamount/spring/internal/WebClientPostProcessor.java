package io.catamount.spring.internal;

import io.catamount.client.Catamount;
import io.catamount.client.TraceContext;
import io.catamount.client.internal.bridge.RawCalls;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.http.HttpHeaders;
import org.springframework.web.reactive.function.client.ClientRequest;
import org.springframework.web.reactive.function.client.ClientResponse;
import org.springframework.web.reactive.function.client.ExchangeFilterFunction;
import org.springframework.web.reactive.function.client.ExchangeFunction;
import org.springframework.web.reactive.function.client.WebClient;
import reactor.core.publisher.Mono;

/** Gives each {@code WebClient} and builder a filter that records its calls, up to the response's headers. */
final class WebClientPostProcessor implements BeanPostProcessor, ExchangeFilterFunction {
    private static final String TEMPLATE = WebClient.class.getName() + ".uriTemplate";

    private final Supplier<Catamount> cat;

    WebClientPostProcessor(Supplier<Catamount> cat) {
        this.cat = cat;
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        // Any other is a mock or a wrapper.
        boolean springs = bean.getClass()
                .getName()
                .startsWith("org.springframework.web.reactive.function.client.DefaultWebClient");
        if (springs && bean instanceof WebClient client) {
            return client.mutate().filters(this::addLast).build();
        }
        return springs && bean instanceof WebClient.Builder builder ? builder.filters(this::addLast) : bean;
    }

    /** Last, so that each try of a filter that retries is a call. */
    private void addLast(List<ExchangeFilterFunction> filters) {
        filters.remove(this);
        filters.add(this);
    }

    @Override
    public Mono<ClientResponse> filter(ClientRequest request, ExchangeFunction next) {
        TraceContext caller = cat.get().context();
        return Mono.deferContextual(subscriber -> {
            HttpHeaders added = new HttpHeaders();
            OutgoingCall call = ReactorTracing.begin(
                    cat.get(),
                    subscriber,
                    caller,
                    () -> new OutgoingCall(
                            cat.get(),
                            request.method(),
                            request.url(),
                            request.attributes().get(TEMPLATE),
                            added));
            long waitNanos = RawCalls.admit(call.transaction);
            MethodCalls.throwIfRefused(call.transaction);
            ClientRequest traced = ClientRequest.from(request)
                    .headers(headers -> added.forEach(headers::put))
                    .build();
            Mono<ClientResponse> exchange = Mono.defer(() -> next.exchange(traced));
            return (waitNanos == 0 ? exchange : exchange.delaySubscription(Duration.ofNanos(waitNanos)))
                    .doOnNext(response -> call.answered(
                            response.statusCode().value(), response.headers().asHttpHeaders(), null))
                    .doOnError(call.transaction::fail)
                    .doOnTerminate(call.transaction::close)
                    // As by a timeout.
                    .doOnCancel(() -> call.transaction.status("cancelled").close());
        });
    }
}
