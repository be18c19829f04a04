package io.catamount.server.internal.accounts;

import static io.catamount.server.Visitor.PASSWORD;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.catamount.server.Visitor;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What the console's forms need from the API of settings, users, tokens and the audit log. */
class EditingApiTest extends LoginFixture {
    private static final String USERS = "/api/v1/users";

    @Test
    void aRefusalNamesItsFieldWithItsBoundsOrReason() {
        root.post(USERS, "name", "bo", "role", "viewer", "password", PASSWORD);
        root.post("/api/v1/tokens", "name", "ci", "role", "viewer");

        assertThat(Stream.of(
                                settings("sampling", "{'share':1,'domains':[{'domain':'a','share':1.5}]}"),
                                settings("sampling", "{'share':1,'domains':[{'domain':' ','share':1}]}"),
                                settings(
                                        "sampling",
                                        "{'share':1,'domains':[{'domain':'a','share':1},{'domain':'a','share':1}]}"),
                                settings("slow-calls", "{'ms':{'sql':0},'domains':[]}"),
                                settings("names", "{'paths':true,'sql':true,'patterns':[{'type':'T','pattern':'a'}]}"),
                                settings("sampling?revision=7", "{'share':1,'domains':[]}"),
                                root.post(USERS, "name", "BO", "role", "viewer", "password", PASSWORD),
                                root.post(USERS, "name", "a b", "role", "viewer", "password", PASSWORD),
                                root.post(USERS, "name", "cy", "role", "viewer", "password", "short"),
                                root.post("/api/v1/tokens", "name", "ci ", "role", "viewer"))
                        .map(EditingApiTest::inBrief))
                .containsExactly(
                        "400 domains[0].share 1.0E-4 1",
                        "400 domains[0].domain required",
                        "400 domains[1].domain duplicate",
                        "400 ms.sql 1 86400000",
                        "400 patterns[0].pattern literal",
                        "409 conflict",
                        "409 name taken",
                        "400 name",
                        "400 password",
                        "409 name taken");
    }

    @Test
    void anAdministratorCannotUndoAnotherOnesChangeToAUserUnseen() {
        String seen = revisionOf(root.post(USERS, "name", "bo", "role", "viewer", "password", PASSWORD));
        new Visitor(server).signIn("bo", PASSWORD).expect(200);
        String promoted = revisionOf(
                root.put(USERS + "/bo?revision=" + seen, "role", "editor").expect(200));

        assertThat(inBrief(root.put(USERS + "/bo?revision=" + seen, "role", "viewer")))
                .isEqualTo("409 conflict");
        assertThat(inBrief(root.delete(USERS + "/bo?revision=" + seen))).isEqualTo("409 conflict");
        assertThat(root.get(USERS).json().findValuesAsText("role")).containsExactly("editor");

        root.put(USERS + "/bo", "password", PASSWORD + "!").expect(200);
        root.put(USERS + "/bo?revision=" + promoted, "password", PASSWORD).expect(409);
        root.delete(USERS + "/bo").expect(204);
        root.put(USERS + "/bo?revision=" + promoted, "role", "viewer").expect(409, "deleted");
    }

    @Test
    void theAuditLogIsFilteredBeforeItIsPaged() {
        for (String name : List.of("Deploy 1", "other", "deploy 2", "other 2", "deploy 3", "other 3", "other 4")) {
            root.post("/api/v1/tokens", "name", name, "role", "viewer");
        }
        String filtered = "/api/v1/audit?limit=2&filter=+DEPLOY+token.create";

        JsonNode first = root.get(filtered).expect(200).json();
        JsonNode second =
                root.get(filtered + "&next=" + first.path("next").asText()).json();

        assertThat(first.findValuesAsText("target")).containsExactly("deploy 3", "deploy 2");
        assertThat(second.findValuesAsText("target")).containsExactly("Deploy 1");
        assertThat(second.path("next").isNull()).isTrue();
        root.get("/api/v1/audit?filter=" + "x".repeat(201)).expect(400, "200 characters");
    }

    private Visitor.Answer settings(String group, String value) {
        return root.send("PUT", "/api/v1/settings/" + group, value.replace('\'', '"'));
    }

    private static String revisionOf(Visitor.Answer user) {
        return user.json().path("revision").asText();
    }

    private static String inBrief(Visitor.Answer refusal) {
        return Stream.of("status", "field", "reason", "minimum", "maximum")
                .map(name -> refusal.json().path(name).asText())
                .filter(text -> !text.isEmpty())
                .collect(Collectors.joining(" "));
    }
}
