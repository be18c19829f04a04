package io.catamount.remoting.rpc;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One frame of protocol V1. Immutable, provided that nobody changes its body. */
public final class RpcMessage {
    private static final byte[] NO_BODY = {};

    private final int id;
    private final MessageType type;
    private final Compressor compressor;
    private final Map<String, @Nullable String> head;
    private final int bodyType;
    private final byte[] body;

    RpcMessage(
            int id,
            MessageType type,
            Compressor compressor,
            Map<String, @Nullable String> head,
            int bodyType,
            byte[] body) {
        if (bodyType < 0 || bodyType > 0xFFFF) {
            throw new IllegalArgumentException("a body type is from 0 to 65535, not " + bodyType);
        }
        this.id = id;
        this.type = type;
        this.compressor = compressor;
        this.head = head;
        this.bodyType = bodyType;
        this.body = body;
    }

    /** A message to hand to a {@link Peer}, which gives it its id and type. */
    public static RpcMessage of(int bodyType, byte[] body) {
        return new RpcMessage(0, MessageType.REQUEST, Compressor.NONE, Collections.emptyMap(), bodyType, body);
    }

    static RpcMessage heartbeat(MessageType type, int id) {
        return of(0, NO_BODY).as(type, id);
    }

    public RpcMessage compressedBy(Compressor value) {
        return new RpcMessage(id, type, value, head, bodyType, body);
    }

    public RpcMessage withHead(String key, @Nullable String value) {
        Map<String, @Nullable String> more = new LinkedHashMap<>(head);
        more.put(key, value);
        return new RpcMessage(id, type, compressor, more, bodyType, body);
    }

    RpcMessage as(MessageType newType, int newId) {
        return new RpcMessage(newId, newType, compressor, head, bodyType, body);
    }

    public int id() {
        return id;
    }

    public MessageType type() {
        return type;
    }

    public Compressor compressor() {
        return compressor;
    }

    public Map<String, @Nullable String> head() {
        return Collections.unmodifiableMap(head);
    }

    /** Picks the processor. */
    public int bodyType() {
        return bodyType;
    }

    /** A serialized protobuf message, not compressed. */
    public byte[] body() {
        return body;
    }
}
