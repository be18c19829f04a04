package io.catamount.server.internal.accounts;

/** A request about accounts that is turned down. The message is a sentence for whoever asked. */
public final class AccountException extends RuntimeException {
    public enum Kind {
        UNKNOWN,
        TAKEN,
        LAST_ADMIN,
        CONFLICT,
        WRONG_LOGIN,
        WRONG_PASSWORD,
        WRONG_CODE,
        THROTTLED
    }

    private final Kind kind;
    private final long retrySeconds;

    AccountException(Kind kind, String message) {
        this(kind, message, 0);
    }

    AccountException(Kind kind, String message, long retrySeconds) {
        super(message, null, false, false);
        this.kind = kind;
        this.retrySeconds = retrySeconds;
    }

    public Kind kind() {
        return kind;
    }

    /** Zero unless it was throttled. */
    public long retrySeconds() {
        return retrySeconds;
    }
}
