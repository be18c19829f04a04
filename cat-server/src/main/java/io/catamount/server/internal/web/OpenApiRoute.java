package io.catamount.server.internal.web;

import io.catamount.server.internal.web.openapi.JsonSchemas;
import io.catamount.server.internal.web.openapi.OpenApiGenerator;
import org.jspecify.annotations.Nullable;

/** {@code /api/v1/openapi.json}. It is generated at the first request, which keeps the work out of the start. */
public final class OpenApiRoute implements Api {
    private final String version;
    private @Nullable Response document;

    public OpenApiRoute(String version) {
        this.version = version;
    }

    @Override
    public void mount(RouteRegistry routes) {
        routes.get("/api/v1/openapi.json", Access.VIEWER, "openApi", "This document")
                .returns("OpenAPI 3.1.")
                .produces(
                        Response.JSON,
                        schemas -> JsonSchemas.parse(
                                "type: object, required: [openapi, info, paths], additionalProperties: true"))
                .respond(request -> document(routes));
    }

    private synchronized Response document(RouteRegistry routes) {
        if (document == null) {
            document = Response.json(OpenApiGenerator.generate(
                    routes.operations(), new JsonSchemas(ApiJson.MAPPER), ProblemException.Problem.class, version));
        }
        return document;
    }
}
