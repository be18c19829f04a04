package io.catamount.remoting.receiver;

import io.catamount.common.block.BlockBuilder;
import io.catamount.common.block.RefusalReason;
import io.catamount.common.block.RefusedException;
import io.catamount.common.block.TreeWriter;
import io.catamount.common.bytes.MalformedException;
import io.catamount.common.internal.LogThrottle;
import io.catamount.common.message.Origin;
import io.catamount.common.time.Clock;
import io.catamount.remoting.codec.MessageCodec;
import io.catamount.remoting.codec.MetricBagCodec;
import io.catamount.remoting.codec.NativeMessageCodec;
import io.catamount.remoting.codec.PlainTextMessageCodec;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Turns the frames of all connections on one I/O thread into blocks, so that even a trickle of each fills them. */
final class BlockAssembler {
    private static final Logger LOG = LoggerFactory.getLogger(TcpSocketReceiver.class);

    private final MessageCodec[] codecs = {new NativeMessageCodec(), new PlainTextMessageCodec(), new MetricBagCodec()};
    private final OpenBlocks blocks;
    private final MessageHandler handler;
    private final Clock clock;
    private final LogThrottle logThrottle;
    private long nowMillis;
    private long earliestMillis;
    private long latestMillis;
    private int unannounced;

    BlockAssembler(MessageHandler handler, long maxBytes, Clock clock) {
        this.blocks = new OpenBlocks(maxBytes);
        this.handler = handler;
        this.clock = clock;
        this.logThrottle = new LogThrottle(clock);
    }

    /** Notes the time for the frames that follow. */
    void readClock() {
        nowMillis = clock.millis();
        earliestMillis = handler.earliestMillis(nowMillis);
        latestMillis = handler.latestMillis(nowMillis);
    }

    @Nullable
    MessageCodec codecFor(byte[] bytes, int at) {
        for (MessageCodec codec : codecs) {
            String magic = codec.magic();
            if (bytes[at] == magic.charAt(0) && bytes[at + 1] == magic.charAt(1) && bytes[at + 2] == magic.charAt(2)) {
                return codec;
            }
        }
        return null;
    }

    void accept(MessageCodec codec, byte[] bytes, int from, int to, String peer) {
        BlockBuilder builder = blocks.of(codec.domainHash(bytes, from, to));
        TreeWriter tree = builder.writer();
        try {
            codec.decode(bytes, from, to, nowMillis, tree);
            checkTime(tree.startMillis());
            tree.commit();
        } catch (MalformedException e) {
            refuseBegun(builder, RefusedException.reasonOf(e), codec, peer, codec.magic() + ": " + e.getMessage());
            return;
        }
        counted(builder);
    }

    /** The domain that a frame names, or null if it is too broken to tell. The frame is not counted. */
    @Nullable
    String domainOf(MessageCodec codec, byte[] bytes, int from, int to) {
        TreeWriter tree = blocks.of(0).writer();
        try {
            codec.decode(bytes, from, to, nowMillis, tree);
        } catch (MalformedException laterRefused) {
            // Its header may be whole even so.
        }
        Origin origin = tree.abandon();
        return origin == null ? null : origin.domain();
    }

    /** Refuses a frame of which only the beginning is at hand, under the origin that it names if that much came. */
    void refusePartial(RefusalReason reason, byte[] bytes, int magicAt, int to, String peer, String detail) {
        MessageCodec codec = to - magicAt < MessageCodec.MAGIC_BYTES ? null : codecFor(bytes, magicAt);
        if (codec == null) {
            refuse(reason, peer, detail);
            return;
        }
        BlockBuilder builder = blocks.of(0);
        try {
            codec.decode(bytes, magicAt + MessageCodec.MAGIC_BYTES, to, nowMillis, builder.writer());
        } catch (MalformedException expected) {
            // The frame is cut short. Only its header is wanted.
        }
        refuseBegun(builder, reason, codec, peer, detail);
    }

    /** Takes back the tree being written, and refuses it under whatever origin and time it had come to. */
    private void refuseBegun(
            BlockBuilder builder, RefusalReason reason, MessageCodec codec, String peer, String detail) {
        // A text tree's time is local until its zone has been worked out, at its end.
        long start =
                codec instanceof PlainTextMessageCodec ? 0 : builder.writer().startMillisSoFar();
        Origin origin = builder.writer().abandon();
        if (origin == null) {
            refuse(reason, peer, detail);
            return;
        }
        builder.refuse(
                reason,
                origin.domain(),
                origin.host(),
                start >= earliestMillis && start <= latestMillis ? start : 0,
                detail);
        refused(builder, reason, peer, detail);
    }

    void refuse(RefusalReason reason, String peer, String detail) {
        refused(blocks.of(0).refuse(reason, "", peer, detail), reason, peer, detail);
    }

    private void refused(BlockBuilder builder, RefusalReason reason, String peer, String detail) {
        if (logThrottle.allows()) {
            LOG.warn("Refused a frame from {} as {}: {}. /api/v1/state counts them all.", peer, reason.label(), detail);
        }
        counted(builder);
    }

    private void checkTime(long startMillis) {
        if (startMillis < earliestMillis || startMillis > latestMillis) {
            throw RefusedException.forTime(startMillis, nowMillis);
        }
    }

    private void counted(BlockBuilder builder) {
        unannounced++;
        if (builder.isFull()) {
            announce();
            handler.handle(builder.seal());
        }
    }

    void announce() {
        if (unannounced > 0) {
            handler.announce(unannounced);
            unannounced = 0;
        }
    }

    boolean isIdle() {
        return blocks.isIdle();
    }

    long lingerMillis() {
        return blocks.lingerMillis();
    }

    void seal() {
        announce();
        blocks.sealAll(handler::handle);
    }
}
