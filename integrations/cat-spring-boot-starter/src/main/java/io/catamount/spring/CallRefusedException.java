package io.catamount.spring;

import io.catamount.client.Refusal;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.ResponseStatus;

/** Thrown in place of making an outgoing call that a limit or a breaker has refused. Uncaught, it makes the answer a 503. */
@ResponseStatus(HttpStatus.SERVICE_UNAVAILABLE)
public final class CallRefusedException extends RuntimeException {
    private static final long serialVersionUID = 1;
    private final transient Refusal refusal;

    /** It has no stack trace, as an open breaker throws very many. */
    public CallRefusedException(Refusal refusal) {
        super(refusal.toString(), null, true, false);
        this.refusal = refusal;
    }

    public Refusal refusal() {
        return refusal;
    }
}
