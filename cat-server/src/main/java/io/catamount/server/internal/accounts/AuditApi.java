package io.catamount.server.internal.accounts;

import static io.catamount.server.internal.web.Access.ADMIN;

import io.catamount.common.internal.input.Doc;
import io.catamount.server.internal.web.Api;
import io.catamount.server.internal.web.ProblemException;
import io.catamount.server.internal.web.QueryParameters;
import io.catamount.server.internal.web.RouteRegistry;
import io.catamount.server.internal.web.openapi.Param;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code /api/v1/audit}. */
final class AuditApi implements Api {
    private static final int MAX_FILTER_CHARS = 200;
    private static final Param LIMIT =
            Param.integer("limit", "").range(1, 1_000).byDefault(100);
    private static final Param NEXT =
            Param.text("next", "From the page before.").example("41");
    private static final Param FILTER = Param.text(
                    "filter", "Words that an entry must all have, in any of its texts and in any case.")
            .with("maxLength", MAX_FILTER_CHARS);

    private record AuditEntry(
            @Doc(Doc.TIME) long time,

            @Doc(schema = "examples: [oncall, admin token, 'token: deploys', unknown user]")
            String actor,

            @Doc("Of the connection.") String address,

            @Doc(schema = "examples: [session.start, user.create, token.revoke]")
            String action,

            String target,
            String detail) {
        static AuditEntry of(AuditLog.Entry entry) {
            return new AuditEntry(
                    entry.timeMillis(), entry.actor(), entry.address(), entry.action(), entry.target(), entry.detail());
        }
    }

    private record AuditPage(
            List<AuditEntry> entries,
            @Doc("Null on the last page.") @Nullable String next) {}

    private final AuditLog audit;

    AuditApi(AuditLog audit) {
        this.audit = audit;
    }

    @Override
    public void mount(RouteRegistry routes) {
        routes.get("/api/v1/audit", ADMIN, "audit", "Sign-ins and changes")
                .params(LIMIT, FILTER, NEXT)
                .returns("The newest first.")
                .answer(AuditPage.class, request -> page(request.parameters()));
    }

    private AuditPage page(QueryParameters parameters) {
        int limit = parameters.takeCount(LIMIT);
        long before = parameters.take(NEXT).map(AuditApi::number).orElse(Long.MAX_VALUE);
        String filter = parameters.take(FILTER).orElse("");
        parameters.refuseOthers();
        if (filter.length() > MAX_FILTER_CHARS) {
            throw new ProblemException(400, "filter may have at most " + MAX_FILTER_CHARS + " characters.");
        }
        List<AuditLog.Entry> entries = audit.before(before, filter, limit + 1);
        return new AuditPage(
                entries.stream().limit(limit).map(AuditEntry::of).toList(),
                entries.size() > limit ? Long.toString(entries.get(limit - 1).number()) : null);
    }

    private static long number(String next) {
        if (!next.matches("\\d{1,18}")) {
            throw new ProblemException(400, "next must come from an earlier answer, and \"" + next + "\" does not.");
        }
        return Long.parseLong(next);
    }
}
