package io.catamount.analyzers.internal.caveats;

import io.catamount.common.internal.input.Doc;
import io.catamount.consumer.report.Caveat;
import java.util.List;
import java.util.stream.Collectors;

/** How far an answer can be trusted, from its caveats. */
public record Completeness(
        @Doc("False when a row may lack calls.") boolean complete,
        @Doc("False when there is any reason at all.") boolean exact,
        List<Reason> reasons) {
    public static final String HEADER = "Catamount-Completeness";
    public static final String HEADER_DESCRIPTION =
            "Where the body is not the API's own JSON, \"exact\", or \"inexact:\" or \"incomplete:\" and the reasons.";

    @Doc(name = "CompletenessReason")
    public record Reason(
            @Doc(schema = "examples: [capped, refused, lagging, expired, widened]")
            String reason,

            String message) {}

    public static Completeness of(List<Caveat> caveats) {
        return new Completeness(
                caveats.stream().noneMatch(caveat -> caveat.reason().callsMissing()),
                caveats.isEmpty(),
                caveats.stream()
                        .map(caveat -> new Reason(caveat.reason().label(), caveat.message()))
                        .toList());
    }

    /** The value of {@link #HEADER}. It leaves out the messages, which may quote a client's text. */
    public String inBrief() {
        return exact
                ? "exact"
                : reasons.stream()
                        .map(Reason::reason)
                        .distinct()
                        .collect(Collectors.joining(" ", complete ? "inexact: " : "incomplete: ", ""));
    }
}
