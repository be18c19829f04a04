package io.catamount.server.internal.accounts;

import io.catamount.common.time.Clock;
import io.netty.util.NetUtil;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.function.BooleanSupplier;

/**
 * Slows the guessing of passwords without handing a stranger a way to lock their owner out.
 *
 * <p>Only failures count, and a throttled attempt is not a failure, so no wait is longer than a minute. One address gets fewer
 * guesses at an account than the account allows in all, so it cannot shut out another address. Behind a proxy all share
 * one address, and so a browser that has signed in to the account before has a budget that strangers cannot touch.
 */
final class LoginThrottle {
    private final FailureBudget byAccountAndAddress;
    private final FailureBudget byAccount;
    private final FailureBudget byAddress;
    private final FailureBudget byKnownBrowsers;

    private record Charge(FailureBudget budget, String key) {}

    LoginThrottle(Clock clock) {
        byAccountAndAddress = new FailureBudget(5, Duration.ofMinutes(1), clock);
        byAccount = new FailureBudget(20, Duration.ofSeconds(15), clock);
        byAddress = new FailureBudget(30, Duration.ofSeconds(2), clock);
        byKnownBrowsers = new FailureBudget(5, Duration.ofMinutes(1), clock);
    }

    /** Runs the check unless it is too soon. The lock keeps attempts made at once from all passing before any has failed. */
    synchronized boolean attempt(String account, String address, boolean knownBrowser, BooleanSupplier check) {
        String network = network(address);
        List<Charge> charges = knownBrowser
                ? List.of(new Charge(byKnownBrowsers, account))
                : List.of(
                        new Charge(byAccountAndAddress, account + network),
                        new Charge(byAccount, account),
                        new Charge(byAddress, network));
        long waitNanos = charges.stream()
                .mapToLong(charge -> charge.budget().waitNanos(charge.key()))
                .max()
                .orElseThrow();
        if (waitNanos > 0) {
            long seconds = Duration.ofNanos(waitNanos - 1).toSeconds() + 1;
            throw new AccountException(
                    AccountException.Kind.THROTTLED,
                    "Too many wrong passwords. Try again in " + seconds + " s.",
                    seconds);
        }
        boolean passed = check.getAsBoolean();
        if (!passed) {
            charges.forEach(charge -> charge.budget().fail(charge.key()));
        }
        return passed;
    }

    /** An IPv6 address counts as its /64 network, which usually has a single owner. */
    private static String network(String address) {
        byte[] bytes = NetUtil.createByteArrayFromIpAddressString(address);
        return bytes == null ? address : HexFormat.of().formatHex(bytes, 0, Math.min(8, bytes.length));
    }
}
