package io.catamount.server.internal.accounts;

import static io.catamount.server.TestServer.NOW;
import static io.catamount.server.Visitor.PASSWORD;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.catamount.server.Visitor;
import io.catamount.testkit.Api;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Users, their passwords, and tokens. */
class UserApiTest extends LoginFixture {
    private static final String USERS = "/api/v1/users";
    private static final String TOKENS = "/api/v1/tokens";
    private static final String OWN_PASSWORD = "/api/v1/me/password";

    @Test
    void usersAreListedByNameAndSurviveARestart() {
        add("小明", "editor", PASSWORD).expect(201);
        add("Ana+ops@example.test", "admin", PASSWORD).expect(201);
        String before = root.get(USERS).body();
        server.restartAfter(Duration.ofMinutes(1));

        assertThat(root.get(USERS).body()).isEqualTo(before);
        assertThat(before.replaceAll(",\"revision\":\"\\w{32}\"", ""))
                .isEqualTo("{\"users\":[{\"name\":\"Ana+ops@example.test\",\"role\":\"admin\",\"created\":" + NOW
                        + ",\"local\":true,\"tokens\":[]},{\"name\":\"小明\",\"role\":\"editor\",\"created\":" + NOW
                        + ",\"local\":true,\"tokens\":[]}]}");
        root.put(USERS + "/ana+ops@example.test", "role", "admin").expect(200);
        root.delete(USERS + "/" + Api.escape("小明")).expect(204);
        root.delete(USERS + "/" + Api.escape("小明")).expect(404, "小明");
    }

    @Test
    void aNameIsOneWordWhoseCaseAndWidthDoNotMatter() {
        add("Ana", "viewer", PASSWORD).expect(201);
        add("ａｎａ", "admin", PASSWORD).expect(409, "Ana");
        assertThat(new Visitor(server)
                        .signIn("ANA ", PASSWORD)
                        .json()
                        .at("/user/name")
                        .asText())
                .isEqualTo("Ana");
        for (String name : List.of("", "..", "a/b", "admin token", "a\nb", "<b>", "a".repeat(65))) {
            add(name, "viewer", PASSWORD).expect(400, "user name");
        }
    }

    @Test
    void aPasswordHasTenTo256CharactersOfAnyKindAndAllOfThemCount() {
        add("ana", "viewer", "🐈".repeat(9)).expect(400, "from 10 to 256");
        add("ana", "viewer", "x".repeat(257)).expect(400, "from 10 to 256");
        String start = "🐈".repeat(253) + "\0";
        add("ana", "viewer", start + "\u00e9a").expect(201);

        new Visitor(server).signIn("ana", start + "e\u0301ａ").expect(200);
        new Visitor(server).signIn("ana", start + "\u00e9b").expect(401);
    }

    @Test
    void aNewRoleAppliesAtOnce() {
        Visitor bo = Visitor.user(server, "bo", "viewer");
        Visitor.user(server, "ana", "admin");
        bo.get(USERS).expect(403, "needs the role admin, and yours is viewer");
        root.put(USERS + "/bo", "role", "admin").expect(200);
        bo.get(USERS).expect(200);
        bo.put(USERS + "/bo", "role", "editor").expect(200);
        bo.get(USERS).expect(403);
    }

    @Test
    void theLastAdministratorStaysOne() {
        Visitor ana = Visitor.user(server, "ana", "admin");
        ana.delete(USERS + "/ana").expect(409, "last administrator");
        root.put(USERS + "/ana", "role", "editor", "password", "another password")
                .expect(409, "last administrator");
        Visitor.signedIn(server, "ana").get(USERS).expect(200);

        add("bo", "admin", PASSWORD).expect(201);
        ana.delete(USERS + "/ana").expect(204);
        root.delete(USERS + "/bo").expect(409);
    }

    @Test
    void changingMyPasswordEndsMyOtherSessions() {
        Visitor ana = Visitor.user(server, "ana", "viewer");
        Visitor elsewhere = Visitor.signedIn(server, "ana");
        ana.put(OWN_PASSWORD, "current", "a wrong one", "password", "another password")
                .expect(403, "current password");
        root.put(OWN_PASSWORD, "current", PASSWORD, "password", "another password")
                .expect(400, "token has no password");
        assertThat(elsewhere.readStatus()).isEqualTo(200);

        ana.put(OWN_PASSWORD, "current", PASSWORD, "password", "another password")
                .expect(204);

        assertThat(List.of(ana.readStatus(), elsewhere.readStatus())).containsExactly(200, 401);
        elsewhere.signIn("ana", PASSWORD).expect(401);
        elsewhere.signIn("ana", "another password").expect(200);
    }

    @Test
    void aResetOrARemovalEndsEverySessionForGood() {
        Visitor ana = Visitor.user(server, "ana", "viewer");
        Visitor bo = Visitor.user(server, "bo", "viewer");

        root.put(USERS + "/ana", "password", PASSWORD).expect(200);
        root.delete(USERS + "/bo").expect(204);
        add("bo", "viewer", PASSWORD).expect(201);

        assertThat(List.of(ana.readStatus(), bo.readStatus())).containsOnly(401);
        server.restartAfter(Duration.ZERO);
        assertThat(List.of(ana.readStatus(), bo.readStatus())).containsOnly(401);
    }

    @Test
    void aTokenIsShownOnceAndWorksUntilItIsRevoked() throws IOException {
        Visitor ana = Visitor.user(server, "ana", "admin");
        JsonNode made = ana.post(TOKENS, "name", "for Prometheus", "role", "viewer")
                .expect(201)
                .json();
        String secret = made.path("secret").asText();
        String id = made.path("id").asText();
        Visitor script = Visitor.withToken(server, secret);
        ana.post(TOKENS, "name", "for Prometheus", "role", "admin").expect(409, "already");
        ana.post(TOKENS, "name", "two\nlines", "role", "admin").expect(400, "one line");
        server.restartAfter(Duration.ofMinutes(1));

        assertThat(ana.get(TOKENS).body())
                .isEqualTo("{\"tokens\":[{\"id\":\"" + id
                        + "\",\"name\":\"for Prometheus\",\"role\":\"viewer\",\"created\":" + NOW
                        + ",\"createdBy\":\"ana\"}]}");
        assertThat(script.readStatus()).isEqualTo(200);
        ana.delete(TOKENS + "/" + id).expect(204);
        ana.delete(TOKENS + "/" + id).expect(404);
        assertThat(script.readStatus()).isEqualTo(401);
        server.restartAfter(Duration.ZERO);
        assertThat(script.readStatus()).isEqualTo(401);
        String kept = ana.post(TOKENS, "name", "still here", "role", "viewer")
                .json()
                .path("secret")
                .asText();
        assertOnDisk("still here", List.of(secret, kept));
    }

    @Test
    void aChangeIsRefusedIfItsTokenIsRevokedBeforeItsBodyComes() throws IOException {
        JsonNode token = root.post(TOKENS, "name", "old", "role", "admin").json();
        String body = "{\"name\":\"new\",\"role\":\"admin\"}";
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), server.httpPort())) {
            socket.setSoTimeout(60_000);
            socket.getOutputStream()
                    .write(("POST " + TOKENS
                                    + " HTTP/1.1\r\nHost: test\r\nConnection: close\r\nExpect: 100-continue\r\n"
                                    + "Authorization: Bearer "
                                    + token.path("secret").asText() + "\r\nContent-Length: " + body.length()
                                    + "\r\n\r\n")
                            .getBytes(UTF_8));
            assertThat(socket.getInputStream().readNBytes(12)).asString(UTF_8).isEqualTo("HTTP/1.1 100");

            root.delete(TOKENS + "/" + token.path("id").asText()).expect(204);
            socket.getOutputStream().write(body.getBytes(UTF_8));

            assertThat(socket.getInputStream().readAllBytes()).asString(UTF_8).contains("HTTP/1.1 401");
        }
        assertThat(root.get(TOKENS).json().path("tokens")).isEmpty();
    }

    @Test
    void aBadBodyGetsAProblemThatNamesItsFault() {
        root.post(USERS, "name", "ana", "role", "viewer").expect(400, "\"password\" is missing");
        root.post(USERS, "name", "ana", "colour", "red")
                .expect(400, "no field \"colour\". There are: name, role, password");
        add("ana", "boss", PASSWORD).expect(400, "\"role\" must be one of ingest, viewer, editor, admin");
        root.put(USERS + "/ana").expect(400, "Give");
        new Visitor(server).post("/session", "name", "ana").expect(400, "Give both");
        add("ana", "viewer", "x".repeat(256 << 10)).expect(413, "256 KB");
        new Visitor(server).signIn("ana", "x".repeat(16 << 10)).expect(413, "16 KB");
        assertThat(root.get(USERS).json().path("users")).isEmpty();
    }

    private Visitor.Answer add(String name, String role, String password) {
        return root.post(USERS, "name", name, "role", role, "password", password);
    }
}
