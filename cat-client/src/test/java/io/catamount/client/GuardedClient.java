package io.catamount.client;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A client whose calls all go to one resource, and whose waits are noted rather than waited. */
public final class GuardedClient {
    public final ManualClient rig = new ManualClient(64);
    public final Catamount cat = rig.cat;
    public final List<Long> waitsMillis = new CopyOnWriteArrayList<>();

    public GuardedClient(Limit... limits) {
        rig.tracer.pause = nanos -> waitsMillis.add(nanos / 1_000_000);
        set(limits);
    }

    public void set(Limit... limits) {
        cat.limit(Stream.of(limits).map(limit -> limit.on("URL", "/pay")).toArray(Limit[]::new));
    }

    /** The call is left open. */
    public Transaction enter(Object... arguments) {
        return cat.guard("URL", "/pay", arguments).detach();
    }

    public boolean passes(Object... arguments) {
        return passes(enter(arguments));
    }

    public static boolean passes(Transaction call) {
        call.close();
        return call.refusal() == null;
    }

    public boolean passesFrom(String caller) {
        Transaction call = cat.transaction("URL", "/pay").peer(caller);
        call.admit();
        return passes(call);
    }

    public long passesOf(int calls, Object... arguments) {
        return IntStream.range(0, calls).filter(call -> passes(arguments)).count();
    }

    /** Offers calls evenly, and returns how many passed. */
    public long offer(int perSecond, int seconds) {
        long passed = 0;
        for (int call = 0; call < perSecond * seconds; call++) {
            passed += passes() ? 1 : 0;
            rig.clock.advance(Duration.ofNanos(1_000_000_000 / perSecond));
        }
        return passed;
    }

    public void fail(int calls) {
        IntStream.range(0, calls).forEach(call -> enter().status("500").close());
    }

    public void after(long millis) {
        rig.clock.advance(Duration.ofMillis(millis));
    }
}
