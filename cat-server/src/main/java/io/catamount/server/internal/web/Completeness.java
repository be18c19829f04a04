package io.catamount.server.internal.web;

import io.catamount.consumer.report.Caveat;
import java.util.List;
import java.util.stream.Collectors;

/** What an answer's caveats come to. */
public record Completeness(List<Caveat> caveats) {
    public Json json() {
        return new Json()
                .with("complete", isComplete())
                .with("exact", caveats.isEmpty())
                .with(
                        "reasons",
                        caveats.stream()
                                .map(caveat -> new Json()
                                        .with("reason", caveat.reason().label())
                                        .with("message", caveat.message()))
                                .toList());
    }

    /** Holds none of the messages, which may quote a client's text, and so is fit for a header. */
    public String inBrief() {
        return caveats.isEmpty()
                ? "exact"
                : caveats.stream()
                        .map(caveat -> caveat.reason().label())
                        .distinct()
                        .collect(Collectors.joining(" ", isComplete() ? "inexact: " : "incomplete: ", ""));
    }

    private boolean isComplete() {
        return caveats.stream().noneMatch(caveat -> caveat.reason().callsMissing());
    }
}
