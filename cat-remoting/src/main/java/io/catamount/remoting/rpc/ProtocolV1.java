package io.catamount.remoting.rpc;

/**
 * The frame of protocol V1, whose header is that of Seata's. Numbers are big-endian.
 *
 * <pre>
 * 0     2       3           7           9    10    11         12          16
 * DA DA version full length head length type codec compressor request id  head map  body
 *
 * head map = (key value)*            each a signed 16-bit byte count and UTF-8; -1 is null
 * body     = compress(body type (2 bytes), protobuf message)
 * </pre>
 *
 * Both lengths count from byte 0.
 */
final class ProtocolV1 {
    static final int MAGIC = 0xDA;
    static final int VERSION = 1;
    static final int HEADER_BYTES = 16;
    static final int CODEC_PROTOBUF = 2;

    /** For a frame, and for its body once inflated. */
    static final int MAX_BYTES = 8 << 20;

    private ProtocolV1() {}
}
