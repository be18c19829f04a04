package io.catamount.server.internal.ingest;

import io.catamount.common.internal.KeyLength;
import io.catamount.common.internal.LogThrottle;
import io.catamount.common.time.Clock;
import java.time.Duration;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The senders that the {@link IngestGuard} rejected in the last hour. No report shows them. Safe for any thread. */
final class RejectedClients {
    private static final Logger LOG = LoggerFactory.getLogger(RejectedClients.class);
    private static final int MAX_SENDERS = 1_000;
    private static final Duration SHOWN_FOR = Duration.ofHours(1);

    /** The label is for the API, and the phrase for the log. */
    enum Reason {
        NO_TOKEN("noToken", "it showed no ingest token"),
        WRONG_TOKEN("wrongToken", "its ingest token is wrong"),
        NEEDS_TLS("needsTls", "it must use TLS"),
        NO_TLS("noTls", "it uses TLS, and the server has no tls-cert"),
        WRONG_SERVICE("wrongService", "its ingest token is for other services"),
        HANDSHAKE("handshake", "the TLS handshake failed, as when it does not trust the certificate"),
        NETWORK("network", "it is not in cat-networks");

        private final String label;
        private final String phrase;

        Reason(String label, String phrase) {
            this.label = label;
            this.phrase = phrase;
        }
    }

    /** The one that tried longest ago comes first. */
    private final Map<List<@Nullable String>, RejectedClient> senders = new LinkedHashMap<>();

    private final Clock clock;
    private final LogThrottle logThrottle;

    RejectedClients(Clock clock) {
        this.clock = clock;
        logThrottle = new LogThrottle(clock);
    }

    synchronized void add(@Nullable String address, String protocol, @Nullable String domain, Reason reason) {
        String claimed = domain == null ? null : KeyLength.shorten(domain);
        List<@Nullable String> key = Arrays.asList(address, protocol, claimed, reason.label);
        RejectedClient before = senders.remove(key);
        senders.put(
                key,
                new RejectedClient(
                        address,
                        protocol,
                        claimed,
                        reason.label,
                        before == null ? 1 : before.attempts() + 1,
                        clock.millis()));
        if (senders.size() > MAX_SENDERS) {
            senders.remove(senders.keySet().iterator().next());
        }
        if (logThrottle.allows()) {
            LOG.warn("Rejected {} ({}): {}", address == null ? "a sender" : address, protocol, reason.phrase);
        }
    }

    synchronized List<RejectedClient> recent() {
        long from = clock.millis() - SHOWN_FOR.toMillis();
        senders.values().removeIf(sender -> sender.lastMillis() < from);
        return List.copyOf(senders.values());
    }
}
