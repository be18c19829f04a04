package io.catamount.server.internal.web.openapi;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;

/** Puts the operations and their schemas into an OpenAPI 3.1 document. */
public final class OpenApiGenerator {
    private static final String COMMON = """
            openapi: 3.1.0,
            info: {
              title: Catamount,
              description: "The HTTP API of a Catamount server. Times in answers are epoch milliseconds. An empty parameter
                counts as none. Later versions may add fields to any answer. A route needs the role viewer unless it says otherwise.",
              license: {name: Apache-2.0, identifier: Apache-2.0}},
            security: [{token: []}, {session: []}],
            paths: {},
            components: {
              securitySchemes: {
                token: {type: http, scheme: bearer, description: "The admin token, or one from /api/v1/tokens."},
                session: {type: apiKey, in: cookie, name: catamount-ID,
                  description: "Set by POST /session, under a name that is each server's own. With it, all but GET and HEAD
                    need the header Catamount-CSRF, holding the session's csrfToken."}},
              responses: {Problem: {
                description: "400 for a bad parameter or body, 401 without credentials, 403 without the role, 404 for what is not
                  there, 409 for a change that conflicts, 413 for a body too large, 429 after too many wrong passwords, 500 for
                  what cannot be read, and 503 while the server is starting or busy."}}}""";

    private OpenApiGenerator() {}

    /** The problem is the record that every operation fails with. */
    public static JsonNode generate(List<Operation> operations, JsonSchemas schemas, Class<?> problem, String version) {
        ObjectNode document = JsonSchemas.parse(COMMON);
        document.withObject("/info").put("version", version);
        document.withObject("/components/responses/Problem/content/application~1problem+json")
                .set("schema", schemas.of(problem));
        operations.forEach(operation -> operation.addTo(document.withObject("/paths"), schemas));
        document.withObject("/components/schemas").setAll(schemas.named);
        return document;
    }
}
