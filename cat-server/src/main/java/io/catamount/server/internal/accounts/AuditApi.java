package io.catamount.server.internal.accounts;

import io.catamount.server.internal.web.Access;
import io.catamount.server.internal.web.Api;
import io.catamount.server.internal.web.Json;
import io.catamount.server.internal.web.ProblemException;
import io.catamount.server.internal.web.QueryParameters;
import io.catamount.server.internal.web.RouteRegistry;
import java.util.List;

/** {@code /api/v1/audit}. */
public final class AuditApi implements Api {
    private static final int DEFAULT_ENTRIES = 100;
    private static final int MAX_ENTRIES = 1_000;
    private static final int MAX_FILTER_CHARS = 200;

    private final AuditLog audit;

    public AuditApi(AuditLog audit) {
        this.audit = audit;
    }

    @Override
    public void mount(RouteRegistry routes) {
        routes.query("/api/v1/audit", Access.ADMIN, call -> page(new QueryParameters(call)));
    }

    private Json page(QueryParameters parameters) {
        int limit = parameters.takeCount("limit").orElse(DEFAULT_ENTRIES);
        long before = parameters.take("next").map(AuditApi::number).orElse(Long.MAX_VALUE);
        String filter = parameters.take("filter").orElse("");
        parameters.refuseOthers();
        if (filter.length() > MAX_FILTER_CHARS) {
            throw new ProblemException(400, "filter may have at most " + MAX_FILTER_CHARS + " characters.");
        }
        if (limit < 1 || limit > MAX_ENTRIES) {
            throw new ProblemException(400, "limit must be from 1 to " + MAX_ENTRIES + ", not " + limit + ".");
        }
        List<AuditLog.Entry> entries = audit.before(before, filter, limit + 1);
        return new Json()
                .with(
                        "entries",
                        entries.stream().limit(limit).map(AuditApi::describe).toList())
                .with(
                        "next",
                        entries.size() > limit
                                ? Long.toString(entries.get(limit - 1).number())
                                : null);
    }

    private static long number(String next) {
        if (!next.matches("\\d{1,18}")) {
            throw new ProblemException(400, "next must come from an earlier answer, and \"" + next + "\" does not.");
        }
        return Long.parseLong(next);
    }

    private static Json describe(AuditLog.Entry entry) {
        return new Json()
                .with("time", entry.timeMillis())
                .with("actor", entry.actor())
                .with("address", entry.address())
                .with("action", entry.action())
                .with("target", entry.target())
                .with("detail", entry.detail());
    }
}
