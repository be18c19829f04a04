package io.catamount.analyzers.internal.profile;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.catamount.common.internal.input.Doc;
import io.catamount.common.internal.profile.ThreadStack;
import java.util.List;

/** A request that has run for ten seconds or more, as its process last reported it. */
public record HangingRequest(
        @Doc("As this environment's answers call it.") String service,
        String host,
        String type,
        String name,

        @Doc("Its W3C id. The trace has only the calls that have ended, if any have.")
        String traceId,

        double ageMs,
        ThreadStack.State state,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) String lock,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) String owner,
        @Doc("The application's innermost frame.") String frame,

        @Doc("The innermost first, each as class.method:line.")
        List<String> stack) {}
