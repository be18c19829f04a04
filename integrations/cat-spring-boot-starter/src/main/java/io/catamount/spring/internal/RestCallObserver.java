package io.catamount.spring.internal;

import io.catamount.client.Catamount;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationHandler;
import java.io.IOException;
import java.util.Objects;
import java.util.function.Supplier;
import org.springframework.http.client.ClientHttpRequest;
import org.springframework.http.client.ClientHttpResponse;
import org.springframework.http.client.observation.ClientRequestObservationContext;

/** Records the calls of {@code RestClient} and {@code RestTemplate}, which tell a URI's template only to observers. */
final class RestCallObserver implements ObservationHandler<ClientRequestObservationContext> {
    private final Supplier<Catamount> cat;

    RestCallObserver(Supplier<Catamount> cat) {
        this.cat = cat;
    }

    @Override
    public boolean supportsContext(Observation.Context context) {
        return context instanceof ClientRequestObservationContext;
    }

    @Override
    public void onStart(ClientRequestObservationContext exchange) {
        ClientHttpRequest request = exchange.getCarrier();
        if (request != null) {
            OutgoingCall call = new OutgoingCall(
                    cat.get(), request.getMethod(), request.getURI(), exchange.getUriTemplate(), request.getHeaders());
            MethodCalls.admit(call.transaction);
            exchange.put(this, call);
        }
    }

    @Override
    public void onStop(ClientRequestObservationContext exchange) {
        OutgoingCall call = exchange.get(this);
        if (call == null) {
            return;
        }
        ClientHttpResponse response = exchange.getResponse();
        try {
            if (response == null) {
                MethodCalls.end(call.transaction, exchange.getError());
            } else {
                call.answered(response.getStatusCode().value(), response.getHeaders(), exchange.getError());
            }
        } catch (IOException | RuntimeException unreadable) {
            MethodCalls.end(call.transaction, Objects.requireNonNullElse(exchange.getError(), unreadable));
        }
    }
}
