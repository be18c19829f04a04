package io.catamount.common.bytes;

/** Bytes that do not follow their format. It has no stack trace, since a peer can cause one for every frame. */
public class MalformedException extends RuntimeException {
    public MalformedException(String message) {
        super(message, null, false, false);
    }
}
