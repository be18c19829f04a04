package io.catamount.client.internal.report;

import com.google.protobuf.InvalidProtocolBufferException;
import io.catamount.client.internal.settings.ClientOptions;
import io.catamount.client.internal.settings.ServerAddress;
import io.catamount.client.internal.trace.Tracer;
import io.catamount.common.block.Block;
import io.catamount.common.internal.NamedThreads;
import io.catamount.common.schema.ClientDrop;
import io.catamount.common.schema.LimitSet;
import io.catamount.common.schema.LimitStatus;
import io.catamount.remoting.rpc.BodyTypes;
import io.catamount.remoting.rpc.Compressor;
import io.catamount.remoting.rpc.NettyRemotingClient;
import io.catamount.remoting.rpc.Peer;
import io.catamount.remoting.rpc.RemotingException;
import io.catamount.remoting.rpc.RpcMessage;
import io.catamount.remoting.schema.ClientSettings;
import io.catamount.remoting.schema.Registration;
import io.catamount.remoting.schema.Welcome;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * The thread that keeps a connection to a server and empties the queue through it.
 *
 * <p>Blocks go in order, and after any trouble they go again from the oldest that is not acknowledged. The server tells
 * a repeat by its producer and sequence, so sending too often is always safe.
 */
final class BlockSender {
    private static final long MIN_BACKOFF_MILLIS = 50;
    private static final long MAX_BACKOFF_MILLIS = 5_000;

    /** A server recognises repeats only of blocks that it has seen itself, so one that is merely restarting is waited for. */
    private static final long FAILOVER_NANOS = TimeUnit.SECONDS.toNanos(10);

    private static final int MAX_BLOCKS_IN_FLIGHT = 1_024;
    /** A server that takes no block for this long is as good as down, although it answers. */
    private static final long REFUSING_NANOS = TimeUnit.SECONDS.toNanos(60);

    private static final long NOTICE_MILLIS = 500;
    private static final long MAX_WINDOW_BYTES = 2 << 20;

    private final ClientOptions options;
    private final Registration registration;
    private final BlockQueue queue;
    private final Tracer tracer;

    private final LimitSynchronizer limits;
    private final Thread thread = new NamedThreads("client-uplink").newThread(this::run);
    private final Semaphore skipBackOff = new Semaphore(0);
    private volatile FailoverList servers;
    /** Null while there is no connection on which it is registered. */
    private volatile @Nullable Peer connection;

    private volatile @Nullable NettyRemotingClient remoting;
    private volatile boolean stopped;
    private volatile boolean oneLog;
    private volatile int serverBlockVersion;
    private volatile int failures;

    /** Why each server last failed. A reason is logged when it changes, so a new one is never hidden by an old one. */
    private final Map<ServerAddress, String> errorsByServer = new HashMap<>();

    private volatile String lastError = "";

    /** When the server began to refuse every block; null while it takes them. */
    private volatile @Nullable Long refusingSinceNanos;

    BlockSender(ClientOptions options, BlockQueue queue, Tracer tracer) {
        this.options = options;
        this.queue = queue;
        this.tracer = tracer;
        this.servers = new FailoverList(options.servers, Collections.emptyList(), tracer.log);
        this.limits = new LimitSynchronizer(tracer, options.limitsFile);
        this.registration = Registration.newBuilder()
                .setDomain(options.service.name())
                .setEnvironment(options.service.environment())
                .setNamespace(options.service.namespace())
                .setHost(tracer.identity.origin.host())
                .setClientVersion(String.valueOf(BlockSender.class.getPackage().getImplementationVersion()))
                .setIngestToken(options.ingestToken)
                .setTakesLimits(true)
                .build();
    }

    void start() {
        thread.start();
    }

    boolean isConnected() {
        return connection != null;
    }

    /** Whether it is connected to a server that reads blocks of format 2. */
    boolean takesResources() {
        return isConnected() && serverBlockVersion >= 2;
    }

    /** Saves the limits, and sends their status when it is due. Call it often, from the reporter's thread. */
    @SuppressWarnings("FutureReturnValueIgnored") // Another follows in a second.
    void syncLimits() {
        LimitStatus status = limits.tick();
        Peer peer = connection;
        if (status != null && peer != null) {
            peer.send(RpcMessage.of(BodyTypes.LIMIT_STATUS, status.toByteArray()));
        }
    }

    /** Cuts a back-off short, because a flush is waiting. */
    void skipBackOff() {
        if (skipBackOff.availablePermits() == 0) {
            skipBackOff.release();
        }
    }

    /** Interrupts the sending thread if an error has ended the I/O thread that it waits for. Call it often. */
    void checkIoThread() {
        NettyRemotingClient current = remoting;
        if (current != null && current.isClosed()) {
            thread.interrupt();
        }
    }

    /** First tells the server, if it is connected, of the calls that it will never be sent. */
    void stop(@Nullable ClientDrop unsent) throws InterruptedException {
        Peer peer = connection;
        try {
            if (unsent != null && peer != null) {
                peer.request(RpcMessage.of(BodyTypes.UNSENT, unsent.toByteArray()))
                        .get(NOTICE_MILLIS, TimeUnit.MILLISECONDS);
            }
        } catch (ExecutionException | TimeoutException unheard) {
            // The close warns of those calls in the application's log.
        } finally {
            stopped = true;
            thread.interrupt();
        }
        thread.join(3_000);
    }

    /** Only a stop ends this thread. After an error it begins again, with a new I/O thread. */
    private void run() {
        while (!stopped) {
            // Made here, so that the application's start does not wait for Netty's.
            try (NettyRemotingClient client = new NettyRemotingClient(options.remoting)) {
                remoting = client;
                client.registerProcessor(BodyTypes.SETTINGS, this::applySettings, null);
                client.registerProcessor(BodyTypes.LIMITS, this::applyLimits, null);
                try {
                    keepConnected(client);
                } finally {
                    remoting = null;
                    // The flag must be clear, so that closing the client can wait for its thread.
                    Thread.interrupted();
                }
            } catch (Throwable e) {
                tracer.log.failed("sending", e);
            }
            if (!stopped) {
                LockSupport.parkNanos(TimeUnit.SECONDS.toNanos(1));
                Thread.interrupted();
            }
        }
    }

    private void keepConnected(NettyRemotingClient client) {
        ServerAddress server = options.servers.get(0);
        long failoverAtNanos = tracer.clock.nanos();
        while (!stopped && !client.isClosed()) {
            try {
                boolean registered = tryServer(client, server);
                if (registered && !oneLog) {
                    failoverAtNanos = tracer.clock.nanos() + FAILOVER_NANOS;
                } else if (oneLog || tracer.clock.nanos() - failoverAtNanos >= 0) {
                    ServerAddress next = registered ? servers.anyBut(server) : servers.after(server);
                    if (!next.equals(server)) {
                        refusingSinceNanos = null;
                    }
                    server = next;
                }
                backOff();
            } catch (InterruptedException | OutOfMemoryError e) {
                // Only a stop ends this thread: the interrupt may be someone else's, and memory may come back.
                if (e instanceof OutOfMemoryError && !stopped) {
                    LockSupport.parkNanos(TimeUnit.SECONDS.toNanos(1));
                }
                failoverAtNanos = tracer.clock.nanos() + FAILOVER_NANOS;
            }
        }
    }

    /** Sends until the connection fails. Returns whether the server accepted the registration. */
    @SuppressWarnings("FutureReturnValueIgnored") // Waking cannot fail.
    private boolean tryServer(NettyRemotingClient client, ServerAddress server) throws InterruptedException {
        Peer peer = null;
        try {
            peer = client.connect(server.host, server.port).get();
            RpcMessage reply = peer.request(RpcMessage.of(BodyTypes.REGISTER, registration.toByteArray()))
                    .get();
            Welcome welcome = Welcome.parseFrom(reply.body());
            serverBlockVersion = welcome.getBlockVersion();
            long window = Math.min(MAX_WINDOW_BYTES, Integer.toUnsignedLong(welcome.getWindowBytes()));
            peer.whenClosed().thenRun(queue::wake);
            connection = peer;
            if (refusingSinceNanos == null && !errorsByServer.isEmpty()) {
                errorsByServer.clear();
                lastError = "";
                tracer.log.info("Catamount is connected to " + server);
            }
            while (peer.isOpen() && !stopped) {
                sendUntilRefused(peer, window);
                Long since = refusingSinceNanos;
                if (since != null && tracer.clock.nanos() - since >= REFUSING_NANOS) {
                    logFailure(server, "it has taken no block for a minute");
                    return false;
                }
                if (peer.isOpen()) {
                    backOff();
                }
            }
            return true;
        } catch (ExecutionException | InvalidProtocolBufferException | RuntimeException e) {
            logFailure(
                    server,
                    String.valueOf(RemotingException.from(e, RemotingException.Code.FAILED)
                            .getMessage()));
            return false;
        } finally {
            connection = null;
            if (peer != null) {
                peer.close();
            }
        }
    }

    private void logFailure(ServerAddress server, String why) {
        lastError = server + ": " + why;
        if (!why.equals(errorsByServer.put(server, why))) {
            tracer.log.warn("Catamount cannot send to " + server + ", and will keep trying: " + why);
        }
    }

    /** The latest reason why a server could not be used, or nothing. */
    String lastError() {
        return lastError;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The callback deals with every outcome.
    private void sendUntilRefused(Peer peer, long windowBytes) throws InterruptedException {
        AtomicBoolean refused = new AtomicBoolean();
        Semaphore slots = new Semaphore(MAX_BLOCKS_IN_FLIGHT);
        queue.rewind();
        BlockQueue.Batch next;
        while ((next = queue.awaitNext(windowBytes, () -> !refused.get() && peer.isOpen())) != null) {
            BlockQueue.Batch batch = next;
            byte[] block = serverBlockVersion >= 2
                    ? batch.bytes
                    : Block.parse(batch.bytes).inVersion1().bytes();
            slots.acquire();
            peer.request(RpcMessage.of(BodyTypes.BATCH, block).compressedBy(Compressor.LZ4))
                    .whenComplete((reply, failure) -> {
                        boolean settled = false;
                        try {
                            settled = handleReply(peer, batch, failure);
                        } finally {
                            if (!settled) {
                                refused.set(true);
                                queue.wake();
                            }
                            slots.release();
                        }
                    });
        }
        // A server that turns a block away takes no later one until that block comes again. So a block whose answer is
        // still to come must not go again: its copy could be turned away and the original then be acknowledged.
        slots.acquire(MAX_BLOCKS_IN_FLIGHT);
    }

    /** False if the block must go again. */
    private boolean handleReply(Peer peer, BlockQueue.Batch batch, @Nullable Throwable failure) {
        if (failure == null) {
            failures = 0;
            refusingSinceNanos = null;
            queue.remove(batch);
            return true;
        }
        RemotingException.Code code =
                RemotingException.from(failure, RemotingException.Code.FAILED).code();
        if (code == RemotingException.Code.BAD_REQUEST || code == RemotingException.Code.TOO_LARGE) {
            if (queue.reject(batch, tracer.drops)) {
                tracer.log.failed("sending a block that can never be accepted", failure);
            }
            return true;
        }
        if (refusingSinceNanos == null && code != RemotingException.Code.CLOSED) {
            refusingSinceNanos = tracer.clock.nanos();
        }
        if (code != RemotingException.Code.BUSY) {
            peer.close();
        }
        return false;
    }

    /** Random within a doubling bound, so that a restarted server is not met by all its clients at once. */
    private void backOff() throws InterruptedException {
        int failed = failures;
        failures = Math.min(failed + 1, 16);
        long bound = Math.min(MAX_BACKOFF_MILLIS, MIN_BACKOFF_MILLIS << failed);
        skipBackOff.tryAcquire(ThreadLocalRandom.current().nextLong(bound / 2, bound), TimeUnit.MILLISECONDS);
    }

    @SuppressWarnings("FutureReturnValueIgnored") // If it is lost, so is the connection.
    private CompletionStage<byte[]> applyLimits(Peer peer, RpcMessage message) throws InvalidProtocolBufferException {
        peer.send(RpcMessage.of(
                BodyTypes.LIMIT_STATUS,
                limits.apply(LimitSet.parseFrom(message.body())).toByteArray()));
        return CompletableFuture.completedFuture(new byte[0]);
    }

    private CompletionStage<byte[]> applySettings(Peer peer, RpcMessage message) throws InvalidProtocolBufferException {
        ClientSettings settings = ClientSettings.parseFrom(message.body());
        if (settings.getSample() > 0 && Double.isNaN(options.sample)) {
            tracer.sampleAt(settings.getSample());
        }
        servers = new FailoverList(options.servers, settings.getServersList(), tracer.log);
        oneLog = settings.getOneLog();
        return CompletableFuture.completedFuture(new byte[0]);
    }
}
