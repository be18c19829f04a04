package io.catamount.client.internal.profile;

import io.catamount.common.internal.profile.StackProfile;
import io.catamount.common.internal.profile.ThreadStack;
import java.lang.management.LockInfo;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.lang.management.ThreadMXBean;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads threads' stacks from the JVM, which stops all threads at a safepoint for it. For one thread. */
public final class StackReader {
    private static final int MAX_KNOWN_FRAMES = 5_000;
    private static final int MAX_DEADLOCKED = 20;
    private static final int DEADLOCK_FRAMES = 40;

    /** Generated classes are numbered anew in each process. */
    private static final Pattern NUMBERED =
            Pattern.compile("(\\$Proxy|jdk\\.proxy|Accessor|CGLIB\\$\\$)[0-9a-f]+|/0x.*");

    /** The JVM calls a thread runnable while it waits in a system call. */
    private static final Pattern WAITS_FOR_IO =
            Pattern.compile("(sun\\.nio\\.ch|java\\.net|io\\.netty\\.channel|io\\.grpc\\.netty)\\..*");

    private final Map<StackTraceElement, String> frames = new HashMap<>();

    /** One safepoint serves them all. A thread that has ended gives null. */
    @SuppressWarnings("deprecation") // Java 8 has no threadId.
    List<@Nullable ThreadStack> read(List<Thread> threads) {
        ThreadInfo[] infos =
                jvm().getThreadInfo(threads.stream().mapToLong(Thread::getId).toArray(), ThreadStack.MAX_FRAMES);
        List<@Nullable ThreadStack> stacks = new ArrayList<>();
        for (int at = 0; at < infos.length; at++) {
            ThreadInfo info = infos[at];
            // The management interface does not know virtual threads, and nothing tells whose lock they wait for.
            stacks.add(
                    info == null
                            ? stackOf(
                                    threads.get(at).getStackTrace(),
                                    threads.get(at).getState(),
                                    null,
                                    null)
                            : stackOf(
                                    info.getStackTrace(),
                                    info.getThreadState(),
                                    info.getLockInfo(),
                                    info.getLockOwnerName()));
        }
        return stacks;
    }

    /** The elements come innermost first. Null if there are none. */
    public @Nullable ThreadStack stackOf(
            StackTraceElement[] elements, Thread.State state, @Nullable LockInfo lock, @Nullable String owner) {
        if (elements.length == 0) {
            return null;
        }
        if (frames.size() > MAX_KNOWN_FRAMES) {
            frames.clear();
        }
        List<String> stack = new ArrayList<>(elements.length);
        for (int at = Math.min(elements.length, ThreadStack.MAX_FRAMES) - 1; at >= 0; at--) {
            String frame = frames.computeIfAbsent(elements[at], StackReader::frameOf);
            if (!frame.isEmpty()) {
                stack.add(frame);
            }
        }
        if (state == Thread.State.BLOCKED
                || owner != null
                || (state != Thread.State.RUNNABLE && takesALock(elements))) {
            return new ThreadStack(
                    ThreadStack.State.BLOCKED,
                    stack,
                    lock == null ? "" : lock.getClassName().replaceFirst("\\$(Nonfair|Fair)Sync$", ""),
                    owner == null ? "" : StackProfile.shortThreadName(owner));
        }
        boolean runs = state == Thread.State.RUNNABLE
                && !(elements[0].isNativeMethod()
                        && WAITS_FOR_IO.matcher(elements[0].getClassName()).matches());
        return new ThreadStack(runs ? ThreadStack.State.RUNNING : ThreadStack.State.WAITING, stack, "", "");
    }

    private static boolean takesALock(StackTraceElement[] elements) {
        return Stream.of(elements)
                .limit(12)
                .anyMatch(frame -> frame.getClassName().startsWith("java.util.concurrent.locks.Reentrant")
                        && frame.getMethodName().matches("lock.*|tryLock"));
    }

    /** Empty for the frames that only call a lambda or a method handle. */
    private static String frameOf(StackTraceElement element) {
        String type = element.getClassName();
        if (type.contains("$$Lambda") || type.startsWith("java.lang.invoke.")) {
            return "";
        }
        return NUMBERED.matcher(type).replaceAll("$1") + "." + element.getMethodName()
                + (element.getLineNumber() > 0 ? ":" + element.getLineNumber() : "");
    }

    /** The threads that wait for each other's locks, with their stacks. Empty if there are none. */
    String deadlock() {
        long[] ids = jvm().findDeadlockedThreads();
        StringBuilder text = new StringBuilder();
        if (ids != null) {
            Arrays.sort(ids);
            for (ThreadInfo info :
                    jvm().getThreadInfo(Arrays.copyOf(ids, Math.min(ids.length, MAX_DEADLOCKED)), DEADLOCK_FRAMES)) {
                if (info != null && info.getLockInfo() != null) {
                    text.append(text.length() == 0 ? "Deadlock: " : "And ")
                            .append('"')
                            .append(StackProfile.shortThreadName(info.getThreadName()))
                            .append("\" waits for a ")
                            .append(info.getLockInfo().getClassName())
                            .append(" that \"")
                            .append(StackProfile.shortThreadName(String.valueOf(info.getLockOwnerName())))
                            .append("\" holds\n");
                    Stream.of(info.getStackTrace())
                            .forEach(frame -> text.append("\tat ").append(frame).append('\n'));
                }
            }
        }
        return text.toString();
    }

    /** Asked for late, as loading it takes tens of milliseconds. */
    private static ThreadMXBean jvm() {
        return ManagementFactory.getThreadMXBean();
    }
}
