package io.catamount.alerting.internal.sender;

import io.catamount.alerting.internal.incident.AlertBuilder;
import io.catamount.consumer.store.Store;
import io.catamount.server.alert.Alert;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Where notifications' links lead. Without {@code public-url} the server knows only the address that it listens on, which
 * in a container or behind a proxy nobody can open. It then uses the address at which an administrator's browser has
 * reached the console. Safe for any thread.
 */
public final class ConsoleUrl {
    private static final String COLLECTION = "console-url";
    private static final String KEY = "reached";
    private static final Pattern FORM = Pattern.compile("https?://[\\w.\\[\\]:-]{1,300}/([\\w./~%-]{0,200}/)?");

    /** A forwarded port leads to the console from one machine only. */
    private static final Pattern LOOPBACK =
            Pattern.compile("https?://(localhost|127(\\.\\d+){3}|0\\.0\\.0\\.0|\\[::1])[:/].*");

    private final Store store;
    private final String configured;
    private final boolean isPublicUrl;
    private volatile @Nullable String reached;

    /** @param configured {@code public-url} or else the listening address, with a slash at its end */
    public ConsoleUrl(Store store, String configured, boolean isPublicUrl) {
        this.store = store;
        this.configured = configured;
        this.isPublicUrl = isPublicUrl;
        reached = isPublicUrl ? null : store.list(COLLECTION).get(KEY);
    }

    public String current() {
        String url = reached;
        return url == null ? configured : url;
    }

    /** Call it only for an administrator's request. An address that would not do as a link is ignored. */
    public synchronized void reachedAt(String url) {
        if (!isPublicUrl
                && !url.equals(reached)
                && FORM.matcher(url).matches()
                && !LOOPBACK.matcher(url).matches()) {
            store.put(COLLECTION, KEY, url);
            reached = url;
        }
    }

    List<Alert> relink(List<Alert> alerts) {
        return alerts.stream()
                .map(alert -> AlertBuilder.from(alert)
                        .links(relink(alert.chartUrl()), alert.traceUrl() == null ? null : relink(alert.traceUrl()))
                        .build())
                .toList();
    }

    private String relink(String link) {
        int page = link.indexOf("#/");
        return page < 0 || current().isEmpty() ? link : current() + link.substring(page);
    }
}
