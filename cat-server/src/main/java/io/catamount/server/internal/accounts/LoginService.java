package io.catamount.server.internal.accounts;

import io.catamount.common.time.Clock;
import io.catamount.consumer.internal.access.Restriction;
import io.catamount.server.internal.web.Role;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Signing in, setting up and entering the demo. Each returns a new session's secret, and blocks on the store and a hash. */
final class LoginService {
    private static final String DEMO_USER = "demo";

    private final UserRepository users;
    private final AuditLog audit;
    private final boolean demo;
    private final LoginThrottle throttle;
    private final String code;

    /** Checked in place of an unknown user's hash, so that the caller gets the same answers in the same time. */
    private final String decoyHash = PasswordHasher.unmatchable();

    LoginService(UserRepository users, AuditLog audit, boolean demo, String code, Clock clock) {
        this.code = code;
        this.users = users;
        this.audit = audit;
        this.demo = demo;
        this.throttle = new LoginThrottle(clock);
    }

    boolean isDemo() {
        return demo;
    }

    boolean needsSetup() {
        return !demo && users.hasNoLocalUser();
    }

    /** The URL fragment of the setup link or the demo link, if there is one. */
    Optional<String> linkFragment() {
        return demo || needsSetup() ? Optional.of((demo ? "#/enter" : "#/setup") + "?code=" + code) : Optional.empty();
    }

    /** The last administrator can never be removed, so the code works once. */
    synchronized String setUp(String givenCode, String name, String password, String address) {
        if (!needsSetup()) {
            throw new AccountException(
                    AccountException.Kind.CONFLICT, "This server has been set up already. Sign in instead.");
        }
        checkCode(givenCode);
        User user = users.add(name, Role.ADMIN, password, Restriction.NONE);
        audit.record(AuditLog.Trail.CHANGES, user.name(), address, "user.create", user.name(), "the first admin");
        return startSession(user, address);
    }

    /** Whatever a visitor has done to the demo's user, the link restores it as an administrator. */
    synchronized String enterDemo(String givenCode, String address) {
        if (!demo) {
            throw new AccountException(
                    AccountException.Kind.WRONG_CODE, "Only the demo has a link that signs in. Use your password.");
        }
        checkCode(givenCode);
        return startSession(
                users.find(DEMO_USER).isPresent()
                        ? users.change(DEMO_USER, Role.ADMIN, Restriction.NONE, null, null)
                        : users.addHashed(DEMO_USER, Role.ADMIN, PasswordHasher.unmatchable(), Restriction.NONE),
                address);
    }

    private void checkCode(String given) {
        if (!RandomSecrets.same(given, code)) {
            throw new AccountException(
                    AccountException.Kind.WRONG_CODE,
                    "This link is not valid. Use the one printed at the server's last start.");
        }
    }

    /** The marks are those that the browser was given by {@link #browserMark}, if any. */
    String signIn(String name, String password, String address, List<String> marks) {
        Optional<User> user = users.find(name);
        String hash = user.map(User::passwordHash).orElse(decoyHash);
        String mark = mark(name, hash);
        boolean knownBrowser = marks.stream().anyMatch(given -> RandomSecrets.same(given, mark));
        if (!throttle.attempt(mark, address, knownBrowser, () -> PasswordHasher.matches(password, hash))) {
            // An unknown name is not recorded, as it may be a password typed in the wrong field.
            audit.record(
                    AuditLog.Trail.FAILURES,
                    user.map(User::name).orElse("unknown user"),
                    address,
                    "session.refused",
                    "",
                    "");
            throw wrongLogin();
        }
        return startSession(user.orElseThrow(), address);
    }

    /** The same for a name that no local user has. The directory is guarded by the same throttle. */
    ProviderIdentity ask(LdapDirectory directory, String name, String password, String address, List<String> marks) {
        List<ProviderIdentity> found = new ArrayList<>();
        boolean knownBrowser = browserMark(name)
                .filter(mark -> marks.stream().anyMatch(given -> RandomSecrets.same(given, mark)))
                .isPresent();
        if (!throttle.attempt(
                mark(name, decoyHash),
                address,
                knownBrowser,
                () -> UserRepository.isName(name)
                        && directory
                                .authenticate(name.strip(), password)
                                .map(found::add)
                                .isPresent())) {
            audit.record(
                    AuditLog.Trail.FAILURES,
                    users.find(name).map(User::name).orElse("unknown user"),
                    address,
                    "session.refused",
                    "",
                    "");
            throw wrongLogin();
        }
        return found.get(0);
    }

    /** Throttled like signing in, so that a session left open cannot be used to guess its password. */
    void checkPassword(String name, String password, String address) {
        String hash = users.named(name).passwordHash();
        if (!throttle.attempt(mark(name, hash), address, true, () -> PasswordHasher.matches(password, hash))) {
            audit.record(AuditLog.Trail.FAILURES, name, address, "password.refused", name, "");
            throw new AccountException(AccountException.Kind.WRONG_PASSWORD, "The current password is wrong.");
        }
    }

    /** Shows that a browser has been signed in to this account. It grants no access, and matters only to the throttle. */
    Optional<String> browserMark(String name) {
        return users.find(name).map(user -> mark(name, user.passwordHash()));
    }

    /** Also the account's key in the throttle, so a new password lifts the wait and invalidates the browsers' marks. */
    private static String mark(String name, String passwordHash) {
        return RandomSecrets.sign(passwordHash, UserRepository.key(name));
    }

    private String startSession(User user, String address) {
        String secret = users.openSession(user).orElseThrow(LoginService::wrongLogin);
        audit.record(AuditLog.Trail.OWN_ACCOUNT, user.name(), address, "session.start", "", "");
        return secret;
    }

    private static AccountException wrongLogin() {
        return new AccountException(AccountException.Kind.WRONG_LOGIN, "The user name or the password is wrong.");
    }
}
