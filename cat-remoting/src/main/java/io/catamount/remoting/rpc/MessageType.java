package io.catamount.remoting.rpc;

import io.catamount.common.bytes.MalformedException;

/** What a frame is to the connection: byte 9 of its header. */
public enum MessageType {
    REQUEST(0),
    RESPONSE(1),
    ONE_WAY(2),
    PING(3),
    PONG(4);

    final int code;

    MessageType(int code) {
        this.code = code;
    }

    boolean hasBody() {
        return this != PING && this != PONG;
    }

    static MessageType ofCode(int code) {
        for (MessageType type : values()) {
            if (type.code == code) {
                return type;
            }
        }
        throw new MalformedException("unknown message type " + code);
    }
}
