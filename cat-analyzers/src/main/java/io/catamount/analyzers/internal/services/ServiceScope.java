package io.catamount.analyzers.internal.services;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.catamount.common.internal.input.Doc;
import io.catamount.common.message.ServiceKey;
import io.catamount.consumer.internal.access.Visibility;
import java.util.List;
import java.util.stream.Stream;

/** Which service or environment an answer is about, and which others the request could have meant. */
@Doc(name = "Scope")
public record ServiceScope(
        @JsonIgnore ServiceKey key,

        @Doc("As it was asked for. Left out when the answer is for all of an environment.")
        @JsonInclude(JsonInclude.Include.NON_EMPTY)
        String domain,

        @JsonUnwrapped Labels labels,

        @Doc("The other services of that name, or the other environments. None of them is in this answer.")
        @JsonInclude(JsonInclude.Include.NON_EMPTY)
        List<Labels> others) {

    /** A label is left out if the service gives none. */
    @Doc(name = "ServiceLabels")
    public record Labels(
            @JsonInclude(JsonInclude.Include.NON_EMPTY) String environment,
            @JsonInclude(JsonInclude.Include.NON_EMPTY) String namespace) {
        public static Labels of(ServiceKey key) {
            return new Labels(key.environment(), key.namespace());
        }
    }

    public static ServiceScope of(ServiceDirectory services, String asked, ServiceKey key) {
        Stream<ServiceKey> alike = key.isAll()
                ? services.environmentsOf(services.all()).stream().map(ServiceKey::allOf)
                : services.named(key.name()).stream().filter(Visibility.current()::allows);
        return new ServiceScope(
                key,
                asked,
                Labels.of(key),
                alike.filter(other -> !other.equals(key)).map(Labels::of).toList());
    }

    /** The domain to ask the reports about. */
    public String reportDomain() {
        return key.toString();
    }
}
