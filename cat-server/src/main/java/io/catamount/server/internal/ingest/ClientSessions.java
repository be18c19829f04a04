package io.catamount.server.internal.ingest;

import com.google.protobuf.InvalidProtocolBufferException;
import io.catamount.common.block.Block;
import io.catamount.common.block.BlockBuilder;
import io.catamount.common.block.RefusedException;
import io.catamount.common.bytes.MalformedException;
import io.catamount.common.message.ServiceKey;
import io.catamount.common.time.Clock;
import io.catamount.consumer.internal.access.ForbiddenException;
import io.catamount.consumer.internal.access.Visibility;
import io.catamount.consumer.internal.engine.MessageConsumer;
import io.catamount.remoting.receiver.ConnectedClient;
import io.catamount.remoting.rpc.BodyTypes;
import io.catamount.remoting.rpc.NettyRemotingServer;
import io.catamount.remoting.rpc.Peer;
import io.catamount.remoting.rpc.RemotingException;
import io.catamount.remoting.rpc.RpcMessage;
import io.catamount.remoting.schema.ClientSettings;
import io.catamount.remoting.schema.Registration;
import io.catamount.remoting.schema.Welcome;
import io.catamount.server.internal.settings.EnvironmentMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BiConsumer;
import java.util.function.Function;

/**
 * Protocol V1's processors: it registers clients, and takes their blocks.
 *
 * <p>They run on the I/O thread, because the log can tell a repeat by one number only if each connection's blocks reach
 * it in order. For the same reason, once a block is refused as busy, so are all after it until it comes again.
 */
public final class ClientSessions {
    private static final int MAX_UNREGISTERED_BYTES = 16 << 10;
    private static final int MAX_BLOCK_BYTES = 4 << 20;
    private static final long DRAIN_SECONDS = 3;
    private static final int WINDOW_BYTES = 2 << 20;

    private final MessageConsumer consumer;
    private final BlockValidator validator;
    private final IngestGuard guard;
    private final EnvironmentMap environments;
    private final Function<String, ClientSettings> settingsOfDomain;
    private final List<BiConsumer<Peer, Registration>> registrationListeners = new CopyOnWriteArrayList<>();
    private final Clock clock;
    private final Map<Peer, Session> sessions = new ConcurrentHashMap<>();
    private volatile boolean stopping;

    /** Only its connection's I/O thread changes it. */
    private static final class Session {
        final Registration client;
        final long connectedMillis;
        volatile long lastBlockMillis;
        long awaitedSequence = Long.MAX_VALUE;

        Session(Registration client, long nowMillis) {
            this.client = client;
            connectedMillis = nowMillis;
            lastBlockMillis = nowMillis;
        }
    }

    ClientSessions(
            MessageConsumer consumer,
            BlockValidator validator,
            IngestGuard guard,
            EnvironmentMap environments,
            Function<String, ClientSettings> settingsOfDomain,
            Clock clock) {
        this.clock = clock;
        this.consumer = consumer;
        this.validator = validator;
        this.guard = guard;
        this.environments = environments;
        this.settingsOfDomain = settingsOfDomain;
    }

    /** The listener runs on the client's I/O thread. */
    public void onRegistered(BiConsumer<Peer, Registration> listener) {
        registrationListeners.add(listener);
    }

    void serve(NettyRemotingServer server) {
        server.onConnect(peer -> peer.limitFrames(MAX_UNREGISTERED_BYTES));
        server.onBadFrame(this::refuse);
        server.registerProcessor(BodyTypes.REGISTER, this::register, null);
        server.registerProcessor(BodyTypes.BATCH, this::takeBlock, null);
    }

    /**
     * Takes no more blocks, and waits until those taken are acknowledged. A client that was not told of a stored block
     * would send it again, perhaps to a server that has never seen it.
     */
    void drain() throws InterruptedException, ExecutionException, TimeoutException {
        stopping = true;
        if (!sessions.isEmpty()) {
            // The log completes blocks in order, so this empty one comes after every acknowledgement.
            consumer.consume(new BlockBuilder().seal()).get(DRAIN_SECONDS, TimeUnit.SECONDS);
        }
    }

    public int count() {
        return sessions.size();
    }

    List<ConnectedClient> clients() {
        return sessions.entrySet().stream()
                .map(entry -> new ConnectedClient(
                        entry.getKey().address(),
                        "V1",
                        ServiceKey.parse(entry.getValue().client.getDomain()).name(),
                        entry.getValue().connectedMillis,
                        entry.getValue().lastBlockMillis))
                .toList();
    }

    /** Tells every client its settings again, as they have changed. */
    public void resendSettings() {
        sessions.forEach((peer, session) -> sendSettings(peer, session.client));
    }

    /** One at a time, so that newer settings never reach a client before older ones. */
    @SuppressWarnings("FutureReturnValueIgnored") // A client that misses the push registers again.
    private synchronized void sendSettings(Peer peer, Registration client) {
        peer.send(RpcMessage.of(
                BodyTypes.SETTINGS, settingsOfDomain.apply(client.getDomain()).toByteArray()));
    }

    private CompletionStage<byte[]> register(Peer peer, RpcMessage message) throws InvalidProtocolBufferException {
        Registration sent = Registration.parseFrom(message.body());
        String key = new ServiceKey(sent.getDomain(), sent.getEnvironment(), sent.getNamespace()).toString();
        // From here on the domain is the whole key, as in the client's blocks.
        Registration client = sent.toBuilder()
                .setDomain(environments.domainOf(key, sent.getHost()))
                .build();
        try {
            guard.require(writableBy(peer, client), client.getDomain(), peer.address(), "V1");
        } catch (ForbiddenException e) {
            throw new RemotingException(RemotingException.Code.UNAUTHORIZED, String.valueOf(e.getMessage()));
        }
        if (sessions.putIfAbsent(peer, new Session(client, clock.millis())) == null) {
            peer.whenClosed().thenRun(() -> sessions.remove(peer));
        }
        peer.limitFrames(MAX_BLOCK_BYTES);
        sendSettings(peer, client);
        registrationListeners.forEach(listener -> listener.accept(peer, client));
        return CompletableFuture.completedFuture(Welcome.newBuilder()
                .setWindowBytes(WINDOW_BYTES)
                .setBlockVersion(Block.VERSION)
                .build()
                .toByteArray());
    }

    /** Asked for each block, as a token may be revoked while its connection lasts. */
    private Visibility writableBy(Peer peer, Registration client) {
        return guard.admitToken(
                        client.getIngestToken(),
                        peer.address(),
                        "V1",
                        ServiceKey.parse(client.getDomain()).name())
                .orElseThrow(() -> new RemotingException(
                        RemotingException.Code.UNAUTHORIZED,
                        client.getIngestToken().isEmpty()
                                ? "the server needs an ingest token"
                                : "the ingest token is wrong"));
    }

    /** A block may name other services than its connection did. It is then refused for good, like a malformed one. */
    private Block checked(Block block, Peer peer, Registration client) {
        Visibility writable = writableBy(peer, client);
        try {
            return writable.isAll()
                    ? block
                    : block.withDomains((domain, host) -> {
                        guard.require(writable, environments.domainOf(domain, host), peer.address(), "V1");
                        return domain;
                    });
        } catch (ForbiddenException e) {
            throw new MalformedException(String.valueOf(e.getMessage()));
        }
    }

    private CompletionStage<byte[]> takeBlock(Peer peer, RpcMessage message) {
        Session session = sessions.get(peer);
        if (session == null) {
            throw new RemotingException(RemotingException.Code.UNAUTHORIZED, "register before sending blocks");
        }
        session.lastBlockMillis = clock.millis();
        try {
            return takeInOrder(session, checked(Block.parse(message.body()), peer, session.client))
                    .thenApply(durable -> new byte[0]);
        } catch (MalformedException e) {
            refuse(peer, e);
            throw e;
        }
    }

    /** Later blocks are refused until this one is taken or refused for good. Otherwise the log would take it for a repeat. */
    private CompletableFuture<Void> takeInOrder(Session session, Block block) {
        long awaited = session.awaitedSequence;
        session.awaitedSequence = Math.min(awaited, block.sequence());
        if (block.sequence() > awaited || stopping || !consumer.hasRoom()) {
            throw new RemotingException(RemotingException.Code.BUSY, "the server cannot take more just now");
        }
        long stillAwaited = block.sequence() == awaited ? Long.MAX_VALUE : awaited;
        try {
            CompletableFuture<Void> durable = consume(validator.validate(block));
            session.awaitedSequence = stillAwaited;
            return durable;
        } catch (MalformedException e) {
            session.awaitedSequence = stillAwaited;
            throw e;
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Nobody waits for a refusal to be durable.
    private void refuse(Peer peer, MalformedException cause) {
        Session session = sessions.get(peer);
        // Anyone can cause any number of refusals, so they too yield to back-pressure.
        if (consumer.hasRoom()) {
            consume(new BlockBuilder()
                    .refuse(
                            RefusedException.reasonOf(cause),
                            session == null ? "" : session.client.getDomain(),
                            session == null ? peer.address() : session.client.getHost(),
                            "V1: " + cause.getMessage())
                    .seal());
        }
    }

    private CompletableFuture<Void> consume(Block block) {
        consumer.announce((int) block.treesAndRefusals());
        return consumer.consume(block);
    }
}
