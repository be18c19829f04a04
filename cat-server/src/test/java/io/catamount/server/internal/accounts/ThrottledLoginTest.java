package io.catamount.server.internal.accounts;

import static io.catamount.server.Visitor.PASSWORD;
import static org.assertj.core.api.Assertions.assertThat;

import io.catamount.server.Visitor;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** All of these callers share one address, as they would behind a proxy. */
class ThrottledLoginTest extends LoginFixture {
    @Test
    void fiveWrongPasswordsMeanAMinutesWaitWhateverAddressIsClaimed() {
        Visitor.user(server, "ana", "viewer");
        Visitor stranger = new Visitor(server);
        for (int i = 0; i < 5; i++) {
            stranger.header("X-Forwarded-For", "192.0.2." + i)
                    .signIn(i % 2 == 0 ? "ana" : " ANA", "guess")
                    .expect(401);
        }

        assertThat(stranger.header("X-Forwarded-For", "192.0.2.9")
                        .signIn("ana", PASSWORD)
                        .expect(429, "Try again in 60 s")
                        .header("Retry-After"))
                .isEqualTo("60");
        Visitor.user(server, "bo", "viewer");
        server.clock.advance(Duration.ofMillis(59_500));
        assertThat(stranger.signIn("ana", PASSWORD).expect(429).header("Retry-After"))
                .isEqualTo("1");
        server.clock.advance(Duration.ofMillis(500));
        stranger.signIn("ana", PASSWORD).expect(200);
    }

    @Test
    void anUnknownUserGetsTheAnswersOfAWrongPassword() {
        Visitor.user(server, "ana", "viewer");
        assertThat(guesses("nobody", 6))
                .isEqualTo(guesses("ana", 6))
                .extracting(Visitor.Answer::status)
                .containsExactly(401, 401, 401, 401, 401, 429);
    }

    @Test
    void guessesSentAtOnceAreCountedOneByOne() {
        List<CompletableFuture<Integer>> statuses = IntStream.range(0, 12)
                .mapToObj(i -> CompletableFuture.supplyAsync(
                        () -> new Visitor(server).signIn("ana", "guess").status(), task -> new Thread(task).start()))
                .toList();
        assertThat(statuses.stream().map(CompletableFuture::join).toList())
                .containsOnly(401, 429)
                .filteredOn(status -> status == 401)
                .hasSize(5);
    }

    @Test
    void aStrangerCannotLockOutABrowserThatHasSignedInBefore() {
        Visitor ana = Visitor.user(server, "ana", "viewer");
        Visitor bo = Visitor.user(server, "bo", "viewer");
        ana.put("/api/v1/me/password", "current", PASSWORD, "password", "another password")
                .expect(204);
        ana.get("/session");
        ana.delete("/session").expect(204);
        server.restartAfter(Duration.ofDays(40));

        guesses("ana", 5);

        new Visitor(server).signIn("ana", "another password").expect(429);
        bo.signIn("ana", "another password").expect(429);
        ana.signIn("ana", "another password").expect(200);
    }

    @Test
    void aResetLiftsTheWait() {
        Visitor.user(server, "ana", "viewer");
        guesses("ana", 5);
        root.put("/api/v1/users/ana", "password", "another password").expect(200);
        new Visitor(server).signIn("ana", "another password").expect(200);
    }

    @Test
    void theCurrentPasswordCannotBeGuessedFromASession() {
        Visitor ana = Visitor.user(server, "ana", "viewer");
        for (int i = 0; i < 5; i++) {
            ana.put("/api/v1/me/password", "current", "guess", "password", "another password")
                    .expect(403);
        }
        ana.put("/api/v1/me/password", "current", PASSWORD, "password", "another password")
                .expect(429);
        ana.signIn("ana", PASSWORD).expect(429);
        assertThat(ana.readStatus()).isEqualTo(200);
    }

    private List<Visitor.Answer> guesses(String name, int count) {
        List<Visitor.Answer> answers = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            answers.add(new Visitor(server).signIn(name, "guess"));
        }
        return answers;
    }
}
