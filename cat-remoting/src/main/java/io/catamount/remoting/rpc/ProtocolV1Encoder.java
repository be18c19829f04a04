package io.catamount.remoting.rpc;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.MessageToByteEncoder;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Writes {@link ProtocolV1} frames. A message that the peer would refuse fails its write, and nothing is sent. */
public final class ProtocolV1Encoder extends MessageToByteEncoder<RpcMessage> {
    @Override
    protected void encode(ChannelHandlerContext context, RpcMessage message, ByteBuf out) throws IOException {
        byte[] body = new byte[0];
        if (message.type().hasBody()) {
            int length = Short.BYTES + message.body().length;
            check(length, ProtocolV1.MAX_BYTES, "a body");
            body = message.compressor()
                    .compress(ByteBuffer.allocate(length)
                            .putShort((short) message.bodyType())
                            .put(message.body())
                            .array());
        }
        out.writeByte(ProtocolV1.MAGIC).writeByte(ProtocolV1.MAGIC).writeByte(ProtocolV1.VERSION);
        out.writeInt(0).writeShort(0);
        out.writeByte(message.type().code).writeByte(ProtocolV1.CODEC_PROTOBUF).writeByte(message.compressor().code);
        out.writeInt(message.id());
        message.head().forEach((key, value) -> {
            writeString(out, key);
            writeString(out, value);
        });
        int headLength = out.writerIndex();
        check(headLength, Short.MAX_VALUE, "a head");
        check(headLength + body.length, ProtocolV1.MAX_BYTES, "a frame");
        out.writeBytes(body).setInt(3, headLength + body.length).setShort(7, headLength);
    }

    private static void writeString(ByteBuf out, @Nullable String text) {
        if (text == null) {
            out.writeShort(-1);
        } else {
            byte[] utf8 = text.getBytes(UTF_8);
            out.writeShort(utf8.length).writeBytes(utf8);
        }
    }

    private static void check(int bytes, int maxBytes, String what) {
        if (bytes > maxBytes) {
            throw new RemotingException(
                    RemotingException.Code.TOO_LARGE,
                    what + " of " + bytes + " bytes is over the limit of " + maxBytes);
        }
    }
}
