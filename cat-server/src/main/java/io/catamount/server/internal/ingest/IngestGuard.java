package io.catamount.server.internal.ingest;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.catamount.common.internal.CidrRange;
import io.catamount.common.message.ServiceKey;
import io.catamount.common.time.Clock;
import io.catamount.consumer.internal.access.ForbiddenException;
import io.catamount.consumer.internal.access.Visibility;
import io.catamount.remoting.receiver.CatConnectionFilter;
import io.catamount.server.internal.ingest.RejectedClients.Reason;
import io.netty.handler.ssl.NotSslRecordException;
import java.net.InetAddress;
import java.security.MessageDigest;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Decides who may send, by any protocol, and records those who may not. Safe for any thread. */
public final class IngestGuard implements CatConnectionFilter {
    private static final int TLS_HANDSHAKE = 0x16;

    /** A CAT frame begins with its length, and max-frame is at most 128 MB. */
    private static final int LARGEST_CAT_BYTE = 0x08;

    private final byte[] token;
    private final List<CidrRange> catNetworks;
    private final RejectedClients rejected;
    private volatile Function<String, Optional<Visibility>> issuedTokens = given -> Optional.empty();

    /** An empty token lets everybody in. CAT's clients cannot send one, so with a token their networks must be named. */
    public IngestGuard(String token, List<CidrRange> catNetworks, Clock clock) {
        this.token = token.getBytes(UTF_8);
        this.catNetworks = List.copyOf(catNetworks);
        rejected = new RejectedClients(clock);
    }

    boolean needsToken() {
        return token.length > 0;
    }

    /** Null if CAT's protocol is open to everybody. */
    @Nullable
    List<CidrRange> catNetworks() {
        return catNetworks.isEmpty() && !needsToken() ? null : catNetworks;
    }

    RejectedClients rejected() {
        return rejected;
    }

    /** The function gives the services that a token from the API may write. */
    public void acceptAlso(Function<String, Optional<Visibility>> tokens) {
        issuedTokens = tokens;
    }

    /** The services that the token may write, or empty if it is refused. An empty string means that the sender gave none. */
    Optional<Visibility> admitToken(String given, String address, String protocol, @Nullable String domain) {
        Optional<Visibility> writable = token.length > 0 && MessageDigest.isEqual(given.getBytes(UTF_8), token)
                ? Optional.of(Visibility.ALL)
                : (given.isEmpty() ? Optional.<Visibility>empty() : issuedTokens.apply(given))
                        .or(() -> Optional.of(Visibility.ALL).filter(all -> !needsToken()));
        if (writable.isEmpty()) {
            rejected.add(address, protocol, domain, given.isEmpty() ? Reason.NO_TOKEN : Reason.WRONG_TOKEN);
        }
        return writable;
    }

    /** Throws a {@link ForbiddenException} for a service that the sender may not write. */
    void require(Visibility writable, String domain, String address, String protocol) {
        if (!writable.allows(domain)) {
            rejected.add(address, protocol, ServiceKey.parse(domain).name(), Reason.WRONG_SERVICE);
            throw new ForbiddenException(
                    "the ingest token may not write " + ServiceKey.parse(domain).describe());
        }
    }

    @Override
    public boolean admits(InetAddress peer, int firstByte) {
        if (firstByte == TLS_HANDSHAKE) {
            rejected.add(peer.getHostAddress(), "V1", null, Reason.NO_TLS);
            return false;
        }
        boolean admitted =
                catNetworks() == null || catNetworks.stream().anyMatch(network -> network.contains(peer.getAddress()));
        if (!admitted && firstByte <= LARGEST_CAT_BYTE) {
            rejected.add(peer.getHostAddress(), "CAT", null, Reason.NETWORK);
        }
        return admitted;
    }

    public void noteFailedHandshake(@Nullable String address, String protocol, Throwable cause) {
        rejected.add(
                address, protocol, null, cause instanceof NotSslRecordException ? Reason.NEEDS_TLS : Reason.HANDSHAKE);
    }
}
