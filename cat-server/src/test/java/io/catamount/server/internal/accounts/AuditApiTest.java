package io.catamount.server.internal.accounts;

import static io.catamount.server.TestServer.NOW;
import static io.catamount.server.Visitor.PASSWORD;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.catamount.server.Visitor;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class AuditApiTest extends LoginFixture {
    @Test
    void itHasEverySignInAndChangeNewestFirst() {
        Visitor ana = new Visitor(server).header("X-Forwarded-For", "192.0.2.1");
        ana.post("/setup", "code", server.code(), "name", "ana", "password", PASSWORD);
        ana.post("/api/v1/users", "name", "bo", "role", "viewer", "password", PASSWORD);
        ana.post("/api/v1/users", "name", "bo", "role", "viewer", "password", PASSWORD)
                .expect(409);
        JsonNode token =
                ana.post("/api/v1/tokens", "name", "deploys", "role", "admin").json();
        Visitor.withToken(server, token.path("secret").asText())
                .put("/api/v1/users/bo", "role", "editor", "password", PASSWORD);
        server.restartAfter(Duration.ZERO);
        server.clock.set(NOW - 1);
        ana.signIn("bo", "guess");
        ana.signIn(PASSWORD, "ana");
        ana.put("/api/v1/me/password", "current", "guess", "password", PASSWORD);
        ana.put("/api/v1/me/password", "current", PASSWORD, "password", PASSWORD);
        ana.delete("/api/v1/tokens/" + token.path("id").asText());
        root.delete("/api/v1/users/bo");
        ana.delete("/session");

        JsonNode log = root.get("/api/v1/audit").json();

        assertThat(log.path("entries").valueStream().map(AuditApiTest::line))
                .containsExactly(
                        "ana|session.end||",
                        "admin token|user.remove|bo|editor",
                        "ana|token.revoke|deploys|admin",
                        "ana|password.change|ana|",
                        "ana|password.refused|ana|",
                        "unknown user|session.refused||",
                        "bo|session.refused||",
                        "token: deploys|user.password|bo|",
                        "token: deploys|user.role|bo|viewer → editor",
                        "ana|token.create|deploys|admin",
                        "ana|user.create|bo|viewer",
                        "ana|session.start||",
                        "ana|user.create|ana|the first admin");
        assertThat(log.findValuesAsText("address")).containsOnly("127.0.0.1");
        assertThat(log.findValuesAsText("time")).startsWith("" + (NOW - 1)).endsWith("" + NOW);
        assertThat(log.path("next").isNull()).isTrue();
    }

    @Test
    void pagesNeitherRepeatNorSkipWhileEntriesAreAdded() {
        for (int i = 0; i < 6; i++) {
            root.post("/api/v1/tokens", "name", "t" + i, "role", "viewer");
        }
        List<List<String>> pages = new ArrayList<>();
        for (String next = ""; next != null; ) {
            JsonNode page = root.get("/api/v1/audit?limit=3&next=" + next).json();
            pages.add(page.findValuesAsText("target"));
            next = page.path("next").textValue();
            root.post("/api/v1/tokens", "name", "later" + pages.size(), "role", "viewer");
        }
        assertThat(pages).containsExactly(List.of("t5", "t4", "t3"), List.of("t2", "t1", "t0"));
        root.get("/api/v1/audit?limit=1001").expect(400, "from 1 to 1000");
        root.get("/api/v1/audit?next=soon").expect(400, "soon");
    }

    private static String line(JsonNode entry) {
        return Stream.of("actor", "action", "target", "detail")
                .map(field -> entry.path(field).asText())
                .collect(Collectors.joining("|"));
    }
}
