package io.catamount.remoting.rpc;

import java.util.stream.Stream;

/** A call that failed, here or at the peer. A processor throws one to choose the code of its error reply. */
public final class RemotingException extends RuntimeException {
    /** Why it failed. The first five travel in error replies; the rest arise at the caller. */
    public enum Code {
        UNKNOWN_TYPE(1),
        /** The processor threw. */
        FAILED(2),
        /** The request was not acted on, and may be sent again later. */
        BUSY(3),
        BAD_REQUEST(4),
        UNAUTHORIZED(5),
        TIMED_OUT(101),
        CLOSED(102),
        TOO_LARGE(103);

        final int number;

        Code(int number) {
            this.number = number;
        }

        /** A later release may have more codes; to this one they are failures. */
        static Code ofNumber(int number) {
            return Stream.of(values())
                    .filter(code -> code.number == number)
                    .findFirst()
                    .orElse(FAILED);
        }
    }

    private final Code code;

    public RemotingException(Code code, String message) {
        super(message, null, false, false);
        this.code = code;
    }

    public Code code() {
        return code;
    }

    /** The remoting failure within what a future or Netty reported, or else a new one with the given code. */
    public static RemotingException from(Throwable failure, Code otherwise) {
        Throwable cause = failure;
        while (!(cause instanceof RemotingException) && cause.getCause() != null) {
            cause = cause.getCause();
        }
        return cause instanceof RemotingException
                ? (RemotingException) cause
                : new RemotingException(otherwise, cause.toString());
    }
}
