package io.catamount.client.internal.report;

import io.catamount.client.internal.heartbeat.JvmMetrics;
import io.catamount.client.internal.trace.CallAdmission;
import io.catamount.client.internal.trace.Tracer;
import io.catamount.common.internal.limits.BadLimitException;
import io.catamount.common.internal.limits.LimitCheck;
import io.catamount.common.message.Span;
import io.catamount.common.schema.LimitRule;
import io.catamount.common.schema.LimitSet;
import io.catamount.common.schema.LimitStatus;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Applies the server's rules, saves them, and reports their status to the server. No application thread calls it. */
final class LimitSynchronizer {
    private static final long SECOND_NANOS = TimeUnit.SECONDS.toNanos(1);
    /** Shares change all the time, and a slightly old one will do for a start. A failed save waits as long. */
    private static final long SAVE_AGAIN_NANOS = TimeUnit.MINUTES.toNanos(1);

    private final Tracer tracer;
    private final @Nullable LimitsFile file;
    private volatile LimitSet current = LimitSet.getDefaultInstance();
    private volatile List<String> skipped = Collections.emptyList();

    private LimitSet saved;
    private long savedNanos;
    private boolean failedToSave;
    private long tickedNanos;

    LimitSynchronizer(Tracer tracer, @Nullable Path path) {
        this.tracer = tracer;
        this.file = path == null ? null : new LimitsFile(path, tracer.log);
        saved = file == null ? current : file.read();
        savedNanos = tracer.clock.nanos();
        tickedNanos = savedNanos;
        install(saved);
    }

    /** Returns the status to send to the server. */
    LimitStatus apply(LimitSet set) {
        // Removing rules raises the version too. A server at version 0 has lost its data, or is another server.
        if (set.getVersion() == 0 && current.getVersion() > 0 && current.getRulesCount() > 0) {
            tracer.log.warn("Catamount keeps its last limits, as this server has never had any for the application");
        } else {
            install(set);
        }
        return status().build();
    }

    private void install(LimitSet set) {
        LimitSet.Builder kept = set.toBuilder();
        List<LimitRule> rules = new ArrayList<>();
        List<String> notUnderstood = new ArrayList<>();
        for (LimitRule rule : set.getRulesList().subList(0, Math.min(set.getRulesCount(), LimitCheck.MAX_RULES))) {
            if (!understands(rule)) {
                notUnderstood.add(rule.getName());
            } else if (rule.getShared()) {
                double share = set.getSharesOrDefault(
                        rule.getName(), current.getSharesOrDefault(rule.getName(), rule.getLimit()));
                share = share >= 0 && share < rule.getLimit() ? share : rule.getLimit();
                kept.putShares(rule.getName(), share);
                rules.add(rule.toBuilder().setLimit(share).build());
            } else {
                rules.add(rule);
            }
        }
        if (!notUnderstood.isEmpty() && !notUnderstood.equals(skipped)) {
            tracer.log.warn("Catamount does not enforce these limits, which need a newer client: " + notUnderstood);
        }
        tracer.flow.setPushed(rules, set.getNames());
        skipped = notUnderstood;
        current = kept.build();
    }

    /** An unknown field may narrow the rule, which would refuse too much if it were applied without that field. */
    private static boolean understands(LimitRule rule) {
        try {
            LimitCheck.check(rule);
            return rule.getUnknownFields().asMap().isEmpty();
        } catch (BadLimitException e) {
            return false;
        }
    }

    /** Call it often. Once a second, if the server has given rules, it returns the status to send. */
    synchronized @Nullable LimitStatus tick() {
        long now = tracer.clock.nanos();
        LimitSet set = current;
        tracer.flow
                .takeSeen()
                .forEach((rule, calls) ->
                        tracer.aggregator.addEvents(CallAdmission.SEEN, rule, calls, tracer.clock.millis()));
        boolean due = now - savedNanos >= SAVE_AGAIN_NANOS
                || !set.getRulesList().equals(saved.getRulesList())
                || !set.getNames().equals(saved.getNames());
        if (file != null && due && (failedToSave || !set.equals(saved))) {
            failedToSave = !file.write(set);
            saved = set;
            savedNanos = now;
        }
        if (now - tickedNanos < SECOND_NANOS) {
            return null;
        }
        double seconds = (double) (now - tickedNanos) / SECOND_NANOS;
        tickedNanos = now;
        if (tracer.flow.needsMachineLoad()) {
            JvmMetrics.readLoad(tracer.flow.machine);
        }
        LimitStatus.Builder status = status();
        tracer.flow.takeDemand().forEach((rule, calls) -> status.putDemand(rule, (double) calls / seconds));
        status.getOpenBreakersList().forEach(rule -> tracer.event(null, CallAdmission.OPEN, rule, Span.SUCCESS, null));
        return set.getRulesCount() == 0 ? null : status.build();
    }

    private LimitStatus.Builder status() {
        return LimitStatus.newBuilder()
                .setVersion(current.getVersion())
                .setFoldsNames(true)
                .addAllSkipped(skipped)
                .addAllOpenBreakers(tracer.flow.openBreakers());
    }
}
