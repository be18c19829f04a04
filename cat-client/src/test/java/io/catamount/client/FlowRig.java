package io.catamount.client;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A client whose calls all go to one resource, and whose waits are noted rather than waited. */
final class FlowRig {
    final Rig rig = new Rig(64);
    final Catamount cat = rig.cat;
    final List<Long> waitsMillis = new CopyOnWriteArrayList<>();

    FlowRig(Limit... limits) {
        rig.tracer.pause = nanos -> waitsMillis.add(nanos / 1_000_000);
        set(limits);
    }

    void set(Limit... limits) {
        cat.limit(Stream.of(limits).map(limit -> limit.on("URL", "/pay")).toArray(Limit[]::new));
    }

    /** The call is left open. */
    Transaction enter(Object... arguments) {
        return cat.guard("URL", "/pay", arguments).detach();
    }

    boolean passes(Object... arguments) {
        return passes(enter(arguments));
    }

    static boolean passes(Transaction call) {
        call.close();
        return call.refusal() == null;
    }

    boolean passesFrom(String caller) {
        Transaction call = cat.transaction("URL", "/pay").peer(caller);
        call.admit();
        return passes(call);
    }

    long passesOf(int calls, Object... arguments) {
        return IntStream.range(0, calls).filter(call -> passes(arguments)).count();
    }

    /** Offers calls evenly, and returns how many passed. */
    long offer(int perSecond, int seconds) {
        long passed = 0;
        for (int call = 0; call < perSecond * seconds; call++) {
            passed += passes() ? 1 : 0;
            rig.clock.advance(Duration.ofNanos(1_000_000_000 / perSecond));
        }
        return passed;
    }

    void fail(int calls) {
        IntStream.range(0, calls).forEach(call -> enter().status("500").close());
    }

    void after(long millis) {
        rig.clock.advance(Duration.ofMillis(millis));
    }
}
