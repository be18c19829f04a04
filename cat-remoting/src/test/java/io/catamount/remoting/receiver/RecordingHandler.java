package io.catamount.remoting.receiver;

import io.catamount.common.block.Block;
import io.catamount.common.block.Refusal;
import io.catamount.common.block.RefusalReason;
import io.catamount.testkit.Await;
import java.util.Collections;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;

/** Keeps what a receiver hands over, and has room only when a test says so. */
final class RecordingHandler implements MessageHandler {
    final Queue<String> names = new ConcurrentLinkedQueue<>();
    final Queue<Refusal> refusals = new ConcurrentLinkedQueue<>();
    final AtomicLong announced = new AtomicLong();
    /** How often the receiver has been told that there is no room. */
    final AtomicLong denials = new AtomicLong();

    volatile boolean room = true;

    @Override
    public void handle(Block block) {
        for (int tree = 0; tree < block.treeCount(); tree++) {
            names.add(block.tree(tree).root().name());
        }
        refusals.addAll(block.refusals());
    }

    @Override
    public boolean hasRoom() {
        if (room) {
            return true;
        }
        denials.incrementAndGet();
        return false;
    }

    @Override
    public void announce(int frames) {
        announced.addAndGet(frames);
    }

    /** A reason for each refused frame. */
    List<RefusalReason> reasons() {
        return refusals.stream()
                .flatMap(refusal -> Collections.nCopies((int) refusal.count(), refusal.reason()).stream())
                .toList();
    }

    void awaitFrames(int count) {
        Await.until(() -> names.size() + reasons().size(), handled -> handled >= count);
    }
}
