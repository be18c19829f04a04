package io.catamount.server.internal.runtimesettings;

import io.catamount.server.internal.web.Access;
import io.catamount.server.internal.web.Api;
import io.catamount.server.internal.web.ChangeRequest;
import io.catamount.server.internal.web.Json;
import io.catamount.server.internal.web.QueryParameters;
import io.catamount.server.internal.web.RevisionCheck;
import io.catamount.server.internal.web.RouteRegistry;
import org.jspecify.annotations.Nullable;

/** {@code /api/v1/settings}. */
public final class SettingsApi implements Api {
    private final RuntimeSettings settings;
    private final Runnable afterChange;

    public SettingsApi(RuntimeSettings settings, Runnable afterChange) {
        this.settings = settings;
        this.afterChange = afterChange;
    }

    @Override
    public void mount(RouteRegistry routes) {
        settings.all().forEach(group -> mount(routes, group));
    }

    private <V extends Record> void mount(RouteRegistry routes, RuntimeSetting<V, ?> group) {
        String path = "/api/v1/settings/" + group.name();
        routes.query(path, Access.VIEWER, call -> describe(group.latest()));
        routes.put(path, Access.EDITOR, group.type(), (change, value) -> apply(change, group, value));
        routes.delete(path, Access.EDITOR, change -> apply(change, group, null));
    }

    private <V extends Record> Json apply(ChangeRequest change, RuntimeSetting<V, ?> group, @Nullable V value) {
        QueryParameters parameters = new QueryParameters(change.request().uri());
        parameters.takeCount("revision");
        parameters.refuseOthers();
        RevisionCheck.check(change, group.latest().revision());
        group.change(value);
        change.audit(
                value == null ? "settings.reset" : "settings.save",
                group.name(),
                Json.text(group.latest().value()));
        afterChange.run();
        return describe(group.latest());
    }

    private static Json describe(RuntimeSetting.Version<?, ?> version) {
        return new Json()
                .with("value", version.value())
                .with("saved", version.saved())
                .with("revision", version.revision());
    }
}
