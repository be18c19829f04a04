package io.catamount.remoting.rpc;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.handler.codec.DecoderException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** Runs the encoder and the decoder without a socket. */
final class Frames {
    private Frames() {}

    static byte[] encode(RpcMessage message) {
        EmbeddedChannel channel = new EmbeddedChannel(new ProtocolV1Encoder());
        channel.writeOutbound(message);
        ByteBuf frame = channel.readOutbound();
        try {
            return ByteBufUtil.getBytes(frame);
        } finally {
            frame.release();
        }
    }

    /** Throws what the decoder threw. */
    static List<RpcMessage> decode(byte[]... pieces) {
        EmbeddedChannel channel = new EmbeddedChannel(new ProtocolV1Decoder());
        try {
            for (byte[] piece : pieces) {
                channel.writeInbound(Unpooled.wrappedBuffer(piece));
            }
            List<RpcMessage> messages = new ArrayList<>();
            channel.inboundMessages().forEach(message -> messages.add((RpcMessage) message));
            return messages;
        } catch (DecoderException e) {
            throw (RuntimeException) e.getCause();
        } finally {
            channel.finishAndReleaseAll();
        }
    }

    /** A request whose body is these very bytes, whatever the compressor would make of them. */
    static byte[] withPackedBody(Compressor compressor, byte[] packed) {
        byte[] frame = new byte[16 + packed.length];
        ByteBuffer.wrap(frame)
                .putShort((short) 0xDADA)
                .put((byte) 1)
                .putInt(frame.length)
                .putShort((short) 16)
                .put(new byte[] {0, 2, (byte) compressor.code})
                .putInt(1)
                .put(packed);
        return frame;
    }
}
