package io.catamount.server.internal.accounts;

/** A refused request about accounts. The message is a sentence for the caller. */
final class AccountException extends RuntimeException {
    enum Kind {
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

    Kind kind() {
        return kind;
    }

    /** Zero unless it was throttled. */
    long retrySeconds() {
        return retrySeconds;
    }
}
