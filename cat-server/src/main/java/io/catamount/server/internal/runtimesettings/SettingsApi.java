package io.catamount.server.internal.runtimesettings;

import static io.catamount.server.internal.web.Access.VIEWER;

import com.fasterxml.jackson.databind.JsonNode;
import io.catamount.common.internal.input.Doc;
import io.catamount.consumer.internal.access.Visibility;
import io.catamount.server.internal.web.Access;
import io.catamount.server.internal.web.Api;
import io.catamount.server.internal.web.ApiJson;
import io.catamount.server.internal.web.ApiRequest;
import io.catamount.server.internal.web.QueryParameters;
import io.catamount.server.internal.web.Response;
import io.catamount.server.internal.web.RevisionCheck;
import io.catamount.server.internal.web.RouteRegistry;
import io.catamount.server.internal.web.openapi.JsonSchemas;
import io.catamount.server.internal.web.openapi.Param;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** {@code /api/v1/settings}. */
public final class SettingsApi implements Api {
    private static final Param REVISION = RevisionCheck.REVISION.with("type", "integer");

    private record Revised<V>(
            V value,

            @Doc("False while the configured value applies.")
            boolean saved,

            long revision) {}

    private final RuntimeSettings settings;
    private final Runnable afterChange;

    public SettingsApi(RuntimeSettings settings, Runnable afterChange) {
        this.settings = settings;
        this.afterChange = afterChange;
    }

    @Override
    public void mount(RouteRegistry routes) {
        mount(routes, settings.sampling, "Sampling", "the share of trees that clients send whole");
        mount(routes, settings.slowCalls, "SlowCalls", "when a call is slow");
        mount(routes, settings.names, "NameRules", "how ids are folded out of names");
    }

    private <V extends Record> void mount(RouteRegistry routes, RuntimeSetting<V, ?> group, String id, String subject) {
        String path = "/api/v1/settings/" + group.name();
        Function<JsonSchemas, JsonNode> revised = schemas -> schemas.of(Revised.class, schemas.of(group.type()));
        routes.get(path, VIEWER, "get" + id, "Tells " + subject)
                .produces(Response.JSON, revised)
                .respond(request -> latest(group));
        routes.put(path, Access.EDITOR_OF_ALL, "save" + id, "Sets " + subject)
                .params(REVISION)
                .produces(Response.JSON, revised)
                .respond(group.type(), (request, value) -> apply(request, group, value));
        routes.delete(path, Access.EDITOR_OF_ALL, "reset" + id, "Goes back to the configured value")
                .params(REVISION)
                .produces(Response.JSON, revised)
                .respond(request -> apply(request, group, null));
    }

    private <V extends Record> Response apply(ApiRequest request, RuntimeSetting<V, ?> group, @Nullable V value) {
        QueryParameters parameters = request.parameters();
        parameters.takeCount(REVISION.name());
        parameters.refuseOthers();
        RevisionCheck.check(request, group.latest().revision());
        group.change(value);
        request.audit(
                value == null ? "settings.reset" : "settings.save",
                group.name(),
                ApiJson.text(group.latest().value()));
        afterChange.run();
        return latest(group);
    }

    private static Response latest(RuntimeSetting<?, ?> group) {
        RuntimeSetting.Version<?, ?> version = group.latest();
        return Response.json(new Revised<>(
                visiblePartOf(version.value(), Visibility.current()), version.saved(), version.revision()));
    }

    /** Patterns of names belong to no one service, and quote the names of any. */
    private static Object visiblePartOf(Object value, Visibility visibility) {
        if (value instanceof SamplingSettings sampling) {
            return new SamplingSettings(
                    sampling.share(),
                    sampling.domains().stream()
                            .filter(one -> visibility.coversName(one.domain()))
                            .toList());
        }
        if (value instanceof SlowCallSettings slow) {
            return new SlowCallSettings(
                    slow.ms(),
                    slow.domains().stream()
                            .filter(one -> visibility.coversName(one.domain()))
                            .toList());
        }
        return value instanceof NameSettings names && !visibility.isAll()
                ? new NameSettings(names.paths(), names.sql(), List.of())
                : value;
    }
}
