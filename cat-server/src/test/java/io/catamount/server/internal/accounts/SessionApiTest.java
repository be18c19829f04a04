package io.catamount.server.internal.accounts;

import static io.catamount.server.TestServer.NOW;
import static io.catamount.server.Visitor.PASSWORD;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.catamount.server.TestServer;
import io.catamount.server.Visitor;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

class SessionApiTest extends LoginFixture {
    @Test
    void theLinkCreatesTheAdministratorOnce() {
        Visitor ana = new Visitor(server);
        assertThat(ana.get("/session").expect(200).body())
                .isEqualTo(
                        "{\"user\":null,\"csrfToken\":null,\"needsSetup\":true,\"providers\":[],\"demo\":false,\"now\":"
                                + NOW + "}");
        assertThat(server.signInLink().orElseThrow())
                .matches("http://127\\.0\\.0\\.1:" + server.httpPort() + "/#/setup\\?code=\\p{XDigit}{48}");
        String code = server.code();

        ana.post("/setup", "code", "", "name", "ana", "password", PASSWORD).expect(403, "not valid");
        ana.post("/setup", "code", code, "name", "ana", "password", "short").expect(400, "from 10");
        ana.post("/session", "code", code).expect(403, "Only the demo");
        JsonNode session = ana.post("/setup", "code", code, "name", "ana", "password", PASSWORD)
                .expect(200)
                .json();

        assertThat(session.path("user"))
                .hasToString("{\"name\":\"ana\",\"role\":\"admin\",\"allServices\":true,\"local\":true}");
        assertThat(session.path("needsSetup").asBoolean()).isFalse();
        assertThat(ana.get("/session").json()).isEqualTo(session);
        assertThat(server.signInLink()).isEmpty();
        new Visitor(server)
                .post("/setup", "code", code, "name", "eve", "password", PASSWORD)
                .expect(409, "already");
        assertThat(ana.get("/api/v1/users").json().findValuesAsText("name")).containsExactly("ana");
    }

    @Test
    void eachStartWithoutAUserHasANewLink() {
        String first = server.code();
        server.restartAfter(Duration.ZERO);
        new Visitor(server)
                .post("/setup", "code", first, "name", "ana", "password", PASSWORD)
                .expect(403);
        new Visitor(server)
                .post("/setup", "code", server.code(), "name", "ana", "password", PASSWORD)
                .expect(200);
        server.restartAfter(Duration.ZERO);
        assertThat(server.signInLink()).isEmpty();
    }

    @Test
    void cookiesAreHiddenFromScriptsHaveNoPathAndAreSecureBehindTls() {
        Visitor ana = Visitor.user(server, "ana", "viewer");
        String form = "catamount-[\\w-]+=\\p{XDigit}+; Max-Age=\\d+; HttpOnly; SameSite=Lax";
        assertThat(ana.signIn("ana", PASSWORD).headers().allValues("Set-Cookie"))
                .hasSize(2)
                .allMatch(cookie -> cookie.matches(form));
        assertThat(ana.header("X-Forwarded-Proto", "https, http")
                        .signIn("ana", PASSWORD)
                        .headers()
                        .allValues("Set-Cookie"))
                .hasSize(2)
                .allMatch(cookie -> cookie.matches(form + "; Secure"));
    }

    @Test
    void twoServersOnOneHostKeepTheirCookiesApart(@TempDir Path otherData) {
        Visitor here = Visitor.user(server, "ana", "viewer");
        try (TestServer other = new TestServer(otherData, NOW)) {
            Map<String, String> theirs = Visitor.user(other, "ana", "viewer").cookies;
            assertThat(theirs.keySet()).doesNotContainAnyElementsOf(here.cookies.keySet());
            here.cookies.putAll(theirs);
        }
        here.cookies.put("another", "{\"odd\": \"value, unescaped\"}");
        assertThat(here.readStatus()).isEqualTo(200);
    }

    @Test
    void aProxysOwnAuthorizationDoesNotHideTheCookie() {
        Visitor ana = Visitor.user(server, "ana", "admin");
        assertThat(ana.header("Authorization", "Basic cHJveHk6cHJveHk=").readStatus())
                .isEqualTo(200);
        assertThat(ana.header("Authorization", "Bearer the-proxys").readStatus())
                .isEqualTo(200);
        ana.header(Visitor.CSRF, "")
                .post("/api/v1/tokens", "name", "x", "role", "admin")
                .expect(403, Visitor.CSRF);
    }

    @Test
    void theCsrfTokenIsOfOneSession() {
        Visitor ana = Visitor.user(server, "ana", "admin");
        String other = Visitor.signedIn(server, "ana")
                .get("/session")
                .json()
                .path("csrfToken")
                .asText();
        ana.header(Visitor.CSRF, other)
                .post("/api/v1/tokens", "name", "x", "role", "admin")
                .expect(403, Visitor.CSRF);
        assertThat(root.get("/api/v1/tokens").json().path("tokens")).isEmpty();
    }

    @Test
    void whatAFormCanSendSignsNobodyIn() {
        for (String type : List.of("", "text/plain", "text/plain; application/json", "multipart/form-data")) {
            Visitor form = new Visitor(server).header("Content-Type", type);
            form.post("/setup", "code", server.code(), "name", "ana", "password", PASSWORD)
                    .expect(415, "application/json");
            form.signIn("ana", PASSWORD).expect(415);
        }
        new Visitor(server)
                .header("Content-Type", "application/json; charset=utf-8")
                .signIn("ana", PASSWORD)
                .expect(401);
    }

    @Test
    void aSessionSurvivesARestartAndEndsAfterThirtyDays() {
        Visitor ana = Visitor.user(server, "ana", "admin");
        server.restartAfter(Duration.ofDays(30).minusMillis(1));
        ana.post("/api/v1/tokens", "name", "x", "role", "viewer").expect(201);

        server.clock.advance(Duration.ofMillis(1));

        assertThat(ana.readStatus()).isEqualTo(401);
        assertThat(ana.get("/session").expect(200).json().path("user").isNull()).isTrue();
    }

    @Test
    void signingOutEndsThatSessionForGood() {
        Visitor ana = Visitor.user(server, "ana", "viewer");
        Visitor elsewhere = Visitor.signedIn(server, "ana");
        Visitor copy = new Visitor(server);
        copy.cookies.putAll(ana.cookies);
        String name = ana.sessionCookieName();

        ana.delete("/session").expect(204);

        assertThat(ana.cookies).doesNotContainKey(name);
        assertThat(copy.readStatus()).isEqualTo(401);
        server.restartAfter(Duration.ZERO);
        assertThat(copy.readStatus()).isEqualTo(401);
        assertThat(elsewhere.readStatus()).isEqualTo(200);
    }

    @Test
    void neitherAPasswordNorACookieIsStored() throws IOException {
        Visitor ana = Visitor.user(server, "anastasia", "viewer");
        new Visitor(server).signIn("typed-in-the-wrong-field", "").expect(401);
        assertOnDisk(
                "anastasia",
                List.of(
                        PASSWORD,
                        ana.cookies.getOrDefault(ana.sessionCookieName(), ""),
                        "typed-in-the-wrong-field",
                        TestServer.TOKEN));
    }

    @Test
    @Timeout(60)
    void aStreamComesEventByEventAndEndsWithItsSession() throws IOException {
        Visitor ana = Visitor.user(server, "ana", "viewer").header("Accept-Encoding", "gzip");
        try (BufferedReader events = new BufferedReader(new InputStreamReader(
                ana.open("GET", "/api/v1/live/stream?domain=shop", "").body(), UTF_8))) {
            for (int i = 0; i < 2; i++) {
                assertThat(events.readLine()).startsWith("data: {");
                assertThat(events.readLine()).isEmpty();
            }

            root.delete("/api/v1/users/ana").expect(204);

            assertThat(events.lines().limit(40).count()).isLessThan(40);
        }
    }
}
