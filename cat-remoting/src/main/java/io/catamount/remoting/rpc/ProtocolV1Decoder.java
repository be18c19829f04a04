package io.catamount.remoting.rpc;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.catamount.common.block.RefusalReason;
import io.catamount.common.block.RefusedException;
import io.catamount.common.bytes.MalformedException;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.ByteToMessageDecoder;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Reads {@link ProtocolV1} frames, judging each field as soon as it has come. After one bad frame it reads no more,
 * as the connection is then closed.
 */
public final class ProtocolV1Decoder extends ByteToMessageDecoder {
    private volatile int maxBytes = ProtocolV1.MAX_BYTES;
    private boolean failed;

    /** Tightens or restores the limit on frames and their inflated bodies. */
    void limitTo(int bytes) {
        maxBytes = Math.min(bytes, ProtocolV1.MAX_BYTES);
    }

    @Override
    protected void decode(ChannelHandlerContext context, ByteBuf in, List<Object> out) {
        try {
            if (!failed && isWhole(in)) {
                out.add(read(in.readSlice(in.getInt(in.readerIndex() + 3))));
            }
        } catch (MalformedException e) {
            failed = true;
            throw e;
        } finally {
            if (failed) {
                in.skipBytes(in.readableBytes());
            }
        }
    }

    private boolean isWhole(ByteBuf in) {
        int start = in.readerIndex();
        int available = in.readableBytes();
        for (int i = 0; i < Math.min(2, available); i++) {
            if (in.getUnsignedByte(start + i) != ProtocolV1.MAGIC) {
                throw new RefusedException(RefusalReason.UNKNOWN_PROTOCOL, "the frame does not open with DA DA");
            }
        }
        if (available > 2 && in.getUnsignedByte(start + 2) != ProtocolV1.VERSION) {
            throw new RefusedException(
                    RefusalReason.UNKNOWN_PROTOCOL,
                    "the frame has version " + in.getUnsignedByte(start + 2) + ", not 1");
        }
        if (available < 7) {
            return false;
        }
        int full = in.getInt(start + 3);
        if (full < 0 || full > maxBytes) {
            throw new RefusedException(
                    full < 0 ? RefusalReason.NEGATIVE_LENGTH : RefusalReason.OVERSIZED,
                    "the frame claims " + full + " bytes, and the limit is " + maxBytes);
        }
        int head = available < 9 ? ProtocolV1.HEADER_BYTES : in.getShort(start + 7);
        if (head < ProtocolV1.HEADER_BYTES || head > full) {
            throw new MalformedException("a head of " + head + " bytes does not fit a frame of " + full);
        }
        return available >= full;
    }

    private RpcMessage read(ByteBuf frame) {
        int headLength = frame.getShort(7);
        MessageType type = MessageType.ofCode(frame.getUnsignedByte(9));
        int id = frame.getInt(12);
        if (!type.hasBody()) {
            return RpcMessage.heartbeat(type, id);
        }
        if (frame.getUnsignedByte(10) != ProtocolV1.CODEC_PROTOBUF) {
            throw new MalformedException("the body has codec " + frame.getUnsignedByte(10) + ", not protobuf (2)");
        }
        Compressor compressor = Compressor.ofCode(frame.getUnsignedByte(11));
        Map<String, @Nullable String> head = new LinkedHashMap<>();
        for (ByteBuf map = frame.slice(ProtocolV1.HEADER_BYTES, headLength - ProtocolV1.HEADER_BYTES);
                map.isReadable(); ) {
            String key = readString(map);
            if (key == null) {
                throw new MalformedException("the head map has a null key");
            }
            head.put(key, readString(map));
        }
        byte[] body = compressor.inflate(
                ByteBufUtil.getBytes(frame, headLength, frame.readableBytes() - headLength), maxBytes);
        if (body.length < Short.BYTES) {
            throw new MalformedException("the body has no type");
        }
        int bodyType = Short.toUnsignedInt(ByteBuffer.wrap(body).getShort());
        return new RpcMessage(id, type, compressor, head, bodyType, Arrays.copyOfRange(body, Short.BYTES, body.length));
    }

    private static @Nullable String readString(ByteBuf map) {
        int length = map.isReadable(Short.BYTES) ? map.readShort() : Integer.MAX_VALUE;
        if (length < -1 || length > map.readableBytes()) {
            throw new MalformedException("an entry of the head map runs past the head");
        }
        return length == -1 ? null : map.readSlice(length).toString(UTF_8);
    }
}
