package io.catamount.spring.internal;

import feign.Capability;
import feign.Client;
import feign.Request;
import feign.RequestTemplate;
import feign.Response;
import io.catamount.client.Catamount;
import io.catamount.client.internal.peer.AppHeader;
import java.io.IOException;
import java.net.URI;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpMethod;

/** Records the calls of Feign clients, whose observations need a further library. It is public as Feign calls it by reflection. */
public final class FeignCalls implements Capability {
    private final Catamount cat;

    FeignCalls(Catamount cat) {
        this.cat = cat;
    }

    @Override
    public Client enrich(Client client) {
        return (request, options) -> {
            RequestTemplate template = request.requestTemplate();
            HttpHeaders added = new HttpHeaders();
            OutgoingCall call = new OutgoingCall(
                    cat,
                    HttpMethod.valueOf(request.httpMethod().name()),
                    URI.create(request.url()),
                    pathOf(template),
                    added);
            MethodCalls.admit(call.transaction);
            Map<String, Collection<String>> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
            headers.putAll(request.headers());
            added.forEach(headers::put);
            try {
                Response response = client.execute(
                        Request.create(
                                request.httpMethod(),
                                request.url(),
                                headers,
                                request.body(),
                                request.charset(),
                                template),
                        options);
                HttpHeaders answered = new HttpHeaders();
                response.headers()
                        .getOrDefault(AppHeader.NAME, List.of())
                        .forEach(name -> answered.add(AppHeader.NAME, name));
                call.answered(response.status(), answered, null);
                return response;
            } catch (IOException | RuntimeException | Error e) {
                MethodCalls.end(call.transaction, e);
                throw e;
            }
        };
    }

    /** The client's own path, and then the method's with its variables. */
    private static @Nullable String pathOf(@Nullable RequestTemplate template) {
        return template == null || template.methodMetadata() == null || template.feignTarget() == null
                ? null
                : template.feignTarget().url()
                        + template.methodMetadata().template().path();
    }
}
