package io.catamount.alerting.internal.evaluation;

import io.catamount.common.internal.Probes;
import java.util.function.Predicate;

/** Accepts the names of all transactions but health checks and scrapes. */
public record NoProbe() implements Predicate<String> {
    @Override
    public boolean test(String name) {
        return !Probes.isName(name);
    }
}
