package io.catamount.common.block;

import io.catamount.common.schema.RefusalRecord;

/** Some trees from one host that were refused for one reason. */
public final class Refusal {
    private final RefusalRecord record;
    private final RefusalReason reason;

    Refusal(RefusalRecord record) {
        this.record = record;
        this.reason = RefusalReason.ofCode(record.getReason());
    }

    public RefusalReason reason() {
        return reason;
    }

    /** Empty when the frame did not get as far as naming one. */
    public String domain() {
        return record.getDomain();
    }

    /** The host that the frame named, or else the peer's address. */
    public String host() {
        return record.getHost();
    }

    /** The minute whose reports lack these trees: their own, or else that in which they were received. */
    public long millis(long receivedMillis) {
        return record.getMinuteMillis() == 0 ? receivedMillis : record.getMinuteMillis();
    }

    public long count() {
        return record.getCount();
    }

    /** What was wrong with the first of them. */
    public String example() {
        return record.getExample();
    }
}
