package io.catamount.common.internal.profile;

import io.catamount.common.internal.input.Doc;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What a thread was doing at one moment. */
public final class ThreadStack {
    /** Of a deeper stack, the innermost frames are kept. */
    public static final int MAX_FRAMES = 512;

    /** The order is stored. */
    @Doc(name = "ThreadState")
    public enum State {
        RUNNING,
        /** Asleep, parked, or in the middle of reading a socket. */
        WAITING,
        /** Waiting for a lock. */
        BLOCKED
    }

    public final State state;

    /** Each is {@code class.method}, with {@code :line} if that is known. The outermost comes first. */
    public final List<String> frames;

    /** The class of the lock that it was blocked on, or empty. */
    public final String lock;

    /** The thread that held the lock, or empty. */
    public final String owner;

    private final int hash;

    public ThreadStack(State state, List<String> frames, String lock, String owner) {
        this.state = state;
        this.frames = frames;
        this.lock = lock;
        this.owner = owner;
        hash = Objects.hash(state, frames, lock, owner);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        if (!(other instanceof ThreadStack)) {
            return false;
        }
        ThreadStack that = (ThreadStack) other;
        return hash == that.hash
                && state == that.state
                && frames.equals(that.frames)
                && lock.equals(that.lock)
                && owner.equals(that.owner);
    }

    @Override
    public int hashCode() {
        return hash;
    }
}
