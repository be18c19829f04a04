package io.catamount.remoting.rpc;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.seata.core.compressor.CompressorType;
import org.apache.seata.core.protocol.HeartbeatMessage;
import org.apache.seata.core.protocol.ProtocolConstants;
import org.apache.seata.core.rpc.netty.v1.ProtocolDecoderV1;
import org.apache.seata.core.rpc.netty.v1.ProtocolEncoderV1;
import org.apache.seata.core.serializer.SerializerType;
import org.junit.jupiter.api.Test;

/** The header and the head map are Seata's and the bodies are not, so Seata is shown only frames without one. */
class SeataFrameTest {
    private static final int ID = 0x01020304;

    private final Map<String, String> head = new LinkedHashMap<>();

    SeataFrameTest() {
        head.put("name", "猫");
        head.put("empty", "");
        head.put("null", null);
    }

    @Test
    void seataReadsOurHeaderAndHeadMap() {
        RpcMessage ours = RpcMessage.heartbeat(MessageType.PING, ID).compressedBy(Compressor.LZ4);
        for (Map.Entry<String, String> entry : head.entrySet()) {
            ours = ours.withHead(entry.getKey(), entry.getValue());
        }

        var theirs = new ProtocolDecoderV1().decodeFrame(Unpooled.wrappedBuffer(Frames.encode(ours)));

        assertThat(theirs.getId()).isEqualTo(ID);
        assertThat(theirs.getBody()).isSameAs(HeartbeatMessage.PING);
        assertThat(theirs.getCodec()).isEqualTo(SerializerType.PROTOBUF.getCode());
        assertThat(theirs.getCompressor()).isEqualTo(CompressorType.LZ4.getCode());
        assertThat(theirs.getHeadMap()).isEqualTo(head);
    }

    @Test
    void weReadSeatasHeaderAndHeadMap() {
        var theirs = new org.apache.seata.core.protocol.RpcMessage();
        theirs.setId(ID);
        theirs.setMessageType(ProtocolConstants.MSGTYPE_HEARTBEAT_REQUEST);
        theirs.setCodec(SerializerType.PROTOBUF.getCode());
        theirs.setHeadMap(head);
        ByteBuf written = Unpooled.buffer();
        new ProtocolEncoderV1().encode(theirs, written);
        byte[] ping = ByteBufUtil.getBytes(written);
        assertThat(Frames.decode(ping).get(0).type()).isEqualTo(MessageType.PING);

        // We skip a ping's head map, so the same head is given a body of type 7.
        byte[] request = Arrays.copyOf(ping, ping.length + 2);
        ByteBuffer.wrap(request)
                .putInt(3, request.length)
                .put(9, ProtocolConstants.MSGTYPE_RESQUEST_SYNC)
                .putShort(ping.length, (short) 7);
        RpcMessage ours = Frames.decode(request).get(0);

        assertThat(ours.id()).isEqualTo(ID);
        assertThat(ours.type()).isEqualTo(MessageType.REQUEST);
        assertThat(ours.head()).isEqualTo(head);
        assertThat(ours.bodyType()).isEqualTo(7);
    }

    @Test
    void theOtherCodesAndTheSizeLimitAreSeatas() {
        assertThat(MessageType.RESPONSE.code).isEqualTo(ProtocolConstants.MSGTYPE_RESPONSE);
        assertThat(MessageType.ONE_WAY.code).isEqualTo(ProtocolConstants.MSGTYPE_RESQUEST_ONEWAY);
        assertThat(MessageType.PONG.code).isEqualTo(ProtocolConstants.MSGTYPE_HEARTBEAT_RESPONSE);
        assertThat(Compressor.GZIP.code).isEqualTo(CompressorType.GZIP.getCode());
        assertThat(ProtocolV1.MAX_BYTES).isEqualTo(ProtocolConstants.MAX_FRAME_LENGTH);
    }
}
