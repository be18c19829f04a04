package io.catamount.server.internal.accounts;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.mockito.AdditionalAnswers.delegatesTo;
import static org.mockito.ArgumentMatchers.any;
import static org.mockito.Mockito.doThrow;
import static org.mockito.Mockito.mock;

import at.favre.lib.crypto.bcrypt.BCrypt;
import at.favre.lib.crypto.bcrypt.BCryptParser;
import io.catamount.common.time.ManualClock;
import io.catamount.consumer.NewerFormatException;
import io.catamount.consumer.internal.access.Restriction;
import io.catamount.consumer.store.Store;
import io.catamount.consumer.store.StoreException;
import io.catamount.server.internal.web.Principal;
import io.catamount.server.internal.web.Role;
import io.catamount.store.internal.sql.SqlStore;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Bounds and faults, which would take too many password hashes, or too much luck, over HTTP. */
@SuppressWarnings("NullAway.Init")
class AccountServiceTest {
    private static final String PASSWORD = "correct horse";

    private Store store;
    private AccountService accounts;

    @BeforeEach
    void open(@TempDir Path folder) throws IOException {
        store = SqlStore.inFile(folder.resolve("store.db"));
        accounts = open(store);
    }

    private static AccountService open(Store store) throws IOException {
        return AccountService.open(store, "token", false, Optional.empty(), new ManualClock(0));
    }

    @AfterEach
    void close() {
        store.close();
    }

    @Test
    void failedSignInsPushOutOnlyEachOther() throws IOException {
        int capacity = AuditLog.Trail.FAILURES.capacity;
        accounts.audit().record(AuditLog.Trail.CHANGES, "ana", "", "user.create", "bo", "");
        accounts.audit().record(AuditLog.Trail.OWN_ACCOUNT, "bo", "", "session.start", "", "");
        for (int i = 0; i < capacity; i++) {
            accounts.audit().record(AuditLog.Trail.FAILURES, "guess" + i, "", "session.refused", "", "");
        }
        AuditLog reopened = open(store).audit();
        reopened.record(AuditLog.Trail.FAILURES, "last", "", "session.refused", "", "");

        assertThat(reopened.before(Long.MAX_VALUE, "", 2 * capacity))
                .extracting(AuditLog.Entry::actor)
                .hasSize(capacity + 2)
                .startsWith("last")
                .endsWith("guess1", "bo", "ana");
    }

    @Test
    void anEntryIsOneShortLine() {
        accounts.audit().record(AuditLog.Trail.CHANGES, "ana", "", "settings", "a\r\n\033b", "🐈".repeat(501));
        AuditLog.Entry entry = accounts.audit().before(Long.MAX_VALUE, "", 1).get(0);
        assertThat(entry.target()).isEqualTo("a   b");
        assertThat(entry.detail()).isEqualTo("🐈".repeat(499) + "…");
    }

    @Test
    void aUserKeepsOnlyTheNewestSessions() throws IOException {
        User ana = accounts.users().add("ana", Role.VIEWER, PASSWORD, Restriction.NONE);
        List<String> secrets = IntStream.rangeClosed(0, UserRepository.MAX_SESSIONS_EACH)
                .mapToObj(i -> accounts.users().openSession(ana).orElseThrow())
                .toList();
        for (UserRepository users : List.of(accounts.users(), open(store).users())) {
            assertThat(secrets)
                    .filteredOn(secret -> users.withSession(secret).isEmpty())
                    .containsExactly(secrets.get(0));
        }
    }

    @Test
    void usersAndTokensAreBounded() {
        String hash = PasswordHasher.unmatchable();
        IntStream.range(0, UserRepository.MAX_USERS)
                .forEach(i -> accounts.users().addHashed("u" + i, Role.VIEWER, hash, Restriction.NONE));
        IntStream.range(0, TokenRepository.MAX_TOKENS)
                .forEach(i -> accounts.tokens().issue("t" + i, Role.VIEWER, Restriction.NONE, Optional.empty(), "ana"));
        assertThatThrownBy(() -> accounts.users().addHashed("more", Role.VIEWER, hash, Restriction.NONE))
                .hasMessageContaining("1000 users");
        assertThatThrownBy(
                        () -> accounts.tokens().issue("more", Role.VIEWER, Restriction.NONE, Optional.empty(), "ana"))
                .hasMessageContaining("1000 tokens");
    }

    @Test
    void aPasswordThatWasReplacedWhileItWasBeingCheckedOpensNoSession() {
        User checked = accounts.users().add("ana", Role.VIEWER, PASSWORD, Restriction.NONE);
        accounts.users().change("ana", null, null, "another password", null);
        assertThat(accounts.users().openSession(checked)).isEmpty();
    }

    @Test
    void theDecoyHashCostsWhatARealOneDoes() throws Exception {
        BCryptParser parser = BCrypt.Version.VERSION_2A.parser;
        assertThat(parser.parse(PasswordHasher.unmatchable().getBytes(UTF_8)).cost)
                .isEqualTo(parser.parse(PasswordHasher.hash(PASSWORD).getBytes(UTF_8)).cost);
    }

    @Test
    void whileTheStoreFailsPeopleCanSignInAndNoChangeIsHalfMade() throws IOException {
        accounts.users().add("ana", Role.VIEWER, PASSWORD, Restriction.NONE);
        Store failing = mock(Store.class, delegatesTo(store));
        doThrow(new StoreException("the disk is full", new IOException()))
                .when(failing)
                .put(any(), any(), any());
        AccountService full = open(failing);

        String secret = full.login().signIn("ana", PASSWORD, "127.0.0.1", List.of());

        assertThatThrownBy(() -> full.users().change("ana", Role.ADMIN, null, null, null))
                .isInstanceOf(StoreException.class);
        assertThatThrownBy(() -> full.tokens().issue("new", Role.ADMIN, Restriction.NONE, Optional.empty(), "ana"))
                .isInstanceOf(StoreException.class);
        assertThat(full.users().withSession(secret).map(Principal::role)).contains(Role.VIEWER);
        assertThat(full.tokens().all()).isEmpty();
    }

    @Test
    void aSignInAndASignOutDuringAnOutageHoldOnEveryServerAndAreSavedAfterIt() throws IOException {
        accounts.users().add("ana", Role.VIEWER, PASSWORD, Restriction.NONE);
        String earlier = accounts.login().signIn("ana", PASSWORD, "127.0.0.1", List.of());
        Store failing = mock(Store.class, delegatesTo(store));
        AccountService one = open(failing);
        AccountService other = open(store);
        List<String> shared = new ArrayList<>();
        one.users().shareUnsavedBy(shared::add);
        doThrow(new StoreException("it is down", new IOException()))
                .when(failing)
                .put(any(), any(), any());

        String later = one.login().signIn("ana", PASSWORD, "127.0.0.1", List.of());
        one.users().endSession(one.users().withSession(earlier).orElseThrow().session());
        one.saveWhatIsDue();
        one.users().reload();
        for (String change : shared) {
            other.users().takeUnsaved(change);
        }
        other.saveWhatIsDue();

        assertThat(List.of(one, other, open(store))).allSatisfy(server -> {
            assertThat(server.users().withSession(later)).isPresent();
            assertThat(server.users().withSession(earlier)).isEmpty();
        });
    }

    @Test
    void aNewerFormatIsRefusedByName() {
        store.put("accounts", "format", "2");
        assertThatThrownBy(() -> open(store))
                .isInstanceOf(NewerFormatException.class)
                .hasMessageContaining("\"accounts\" has format 2");
        assertThat(store.list("accounts")).containsEntry("format", "2");
    }
}
