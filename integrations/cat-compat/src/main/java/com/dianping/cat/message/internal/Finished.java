package com.dianping.cat.message.internal;

import com.dianping.cat.message.Heartbeat;
import com.dianping.cat.message.Message;
import com.dianping.cat.message.Metric;
import com.dianping.cat.message.Trace;
import io.catamount.client.Transaction;
import io.catamount.client.internal.bridge.RawCalls;
import io.catamount.client.internal.bridge.RawCalls.Kind;
import io.catamount.compat.internal.Client;
import io.catamount.compat.internal.Numbers;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Hands finished messages to the client. */
final class Finished {
    /** For trees that an application has put together by hand. */
    private static final int MAX_DEPTH = 200;

    private Finished() {}

    static DefaultEvent event(String type, String name, String status, String data) {
        DefaultEvent event = new DefaultEvent(type, name);
        event.setStatus(status);
        event.addData(data);
        event.complete();
        return event;
    }

    static void record(Transaction parent, Message message) {
        end(begin(parent, message), message, 0);
    }

    static Transaction begin(@Nullable Transaction parent, Message message) {
        return RawCalls.begin(Client.get(), parent, kindOf(message), message.getType(), message.getName());
    }

    private static Kind kindOf(Message message) {
        if (message instanceof com.dianping.cat.message.Transaction) {
            return Kind.TRANSACTION;
        } else if (message instanceof Metric) {
            return Kind.METRIC;
        } else if (message instanceof Heartbeat) {
            return Kind.HEARTBEAT;
        }
        return message instanceof Trace ? Kind.LOG : Kind.EVENT;
    }

    static void end(Transaction call, Message message, int depth) {
        String status = String.valueOf(message.getStatus());
        String data = Objects.toString(message.getData(), "");
        long millis = message.getTimestamp();
        // The client's own clock keeps a tree in order, so it is overruled only where it would be wrong.
        boolean onTime = Math.abs(System.currentTimeMillis() - millis) <= 1;
        long micros = 0;
        if (message instanceof com.dianping.cat.message.Transaction) {
            micros = ((com.dianping.cat.message.Transaction) message).getDurationInMicros();
        } else if (message instanceof Metric) {
            measure(call, status, data);
        }
        if (message instanceof DefaultTransaction) {
            DefaultTransaction transaction = (DefaultTransaction) message;
            onTime = millis == transaction.startedMillis;
            endChildren(call, transaction.takeWaiting(), depth + 1);
        }
        RawCalls.end(call, status, data, onTime ? 0 : millis, TimeUnit.MICROSECONDS.toNanos(micros));
    }

    private static void endChildren(Transaction call, List<Message> children, int depth) {
        for (Message child : children) {
            if (child instanceof Tagged) {
                if (!child.isCompleted()) {
                    child.setSuccessStatus();
                    child.complete();
                }
            } else if (depth <= MAX_DEPTH) {
                end(begin(call, child), child, depth);
            }
        }
    }

    /** What cannot be read goes as it is, for the server to count as unreadable. */
    private static void measure(Transaction call, String kind, String data) {
        String name = "SUM";
        double count = 1;
        double sum = Numbers.parse(data);
        int comma = data.indexOf(',');
        if (kind.equals("C")) {
            name = "COUNT";
            sum = data.isEmpty() ? 1 : sum;
            count = sum;
        } else if (kind.equals("T")) {
            name = "DURATION";
        } else if (kind.equals("S,C") && comma > 0) {
            count = Numbers.parse(data.substring(0, comma));
            sum = Numbers.parse(data.substring(comma + 1));
        } else if (!kind.equals("S")) {
            return;
        }
        if (Double.isFinite(sum) && count == (int) count) {
            RawCalls.measure(call, name, (int) count, sum);
        }
    }
}
