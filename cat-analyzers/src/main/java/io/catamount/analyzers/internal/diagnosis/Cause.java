package io.catamount.analyzers.internal.diagnosis;

import com.fasterxml.jackson.annotation.JsonIgnore;
import io.catamount.analyzers.internal.profile.Profile;
import io.catamount.analyzers.internal.statistics.AttributeContrast;
import io.catamount.common.internal.input.Doc;
import io.catamount.common.message.ServiceKey;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A service, database, cache or queue that is to blame, with all the evidence against it. */
public record Cause(
        @Doc("The same in every diagnosis that blames this service, database, cache or queue.")
        String id,

        @JsonIgnore ServiceKey key,

        @Doc(
                "The plain name of the service to blame. For a database, cache or queue, that of the service which suffers most from it.")
        String domain,

        @Doc("That service as this environment's answers call it, for the domain parameter.")
        String service,

        String summary,
        Confidence confidence,

        @Doc(value = "Of all the harm that was found.", schema = "minimum: 0, maximum: 1")
        double share,

        @Doc("What sets the bad requests apart, the most telling first.")
        List<AttributeContrast.Difference> particulars,

        @Doc("The most harmful first, and symptoms last.") List<Evidence> evidence,

        @Doc("The services through which the bad requests came, the front first.")
        List<Affected> affected,

        @Nullable String badTraceId,

        @Doc("A request of the same kind that did not suffer, from the earlier range if need be.") @Nullable
        String goodTraceId,

        @Doc("Where self time grew, by the service's stack samples. Its figures are of the later range.")
        Optional<Profile.Method> method) {
    /** How far the evidence is beyond chance. A change in calls alone is at most medium, as it may be meant. */
    public enum Confidence {
        LOW,
        MEDIUM,
        HIGH
    }

    /** A service that suffers, and the request of it that does so most. */
    @Doc(name = "AffectedService")
    public record Affected(
            @JsonIgnore ServiceKey key,
            String service,
            String type,
            String name,

            @Doc(value = "Of all the service's requests.", schema = "minimum: 0, maximum: 1")
            double share,

            @Doc("The service that it calls on the way to the cause.") @Nullable
            String through) {}

    Cause with(Profile.Method guilty) {
        return new Cause(
                id,
                key,
                domain,
                service,
                summary + " The added time is in " + guilty.describe() + ".",
                confidence,
                share,
                particulars,
                evidence,
                affected,
                badTraceId,
                goodTraceId,
                Optional.of(guilty));
    }

    /** Whether it is to blame for, or shows in, anything about this service. */
    public boolean concerns(ServiceKey other) {
        return key.equals(other)
                || evidence.stream().anyMatch(one -> one.key().equals(other))
                || affected.stream().anyMatch(one -> one.key.equals(other));
    }
}
