package io.catamount.server.internal.alerting;

import static java.util.Objects.requireNonNull;

import io.catamount.alerting.internal.rule.RuleRepository;
import io.catamount.alerting.internal.sender.BadSettingException;
import io.catamount.alerting.internal.sender.SenderConfig;
import io.catamount.alerting.internal.sender.SenderRegistry;
import io.catamount.alerting.internal.sender.SenderStatus;
import io.catamount.common.internal.input.BadFieldException;
import io.catamount.server.alert.SenderType;
import io.catamount.server.dispatch.Delivery;
import io.catamount.server.internal.web.Access;
import io.catamount.server.internal.web.Api;
import io.catamount.server.internal.web.ApiRequest;
import io.catamount.server.internal.web.Json;
import io.catamount.server.internal.web.ProblemException;
import io.catamount.server.internal.web.QueryParameters;
import io.catamount.server.internal.web.Response;
import io.catamount.server.internal.web.RevisionCheck;
import io.catamount.server.internal.web.Role;
import io.catamount.server.internal.web.RouteRegistry;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** {@code /api/v1/senders} and {@code /api/v1/deliveries}. */
public final class SenderApi implements Api {
    private record Given(String type, Map<String, String> settings, Optional<String> consoleUrl) {}

    private record Trial(Optional<String> consoleUrl) {}

    private final SenderRegistry senders;
    private final RuleRepository rulebook;

    public SenderApi(SenderRegistry senders, RuleRepository rulebook) {
        this.rulebook = rulebook;
        this.senders = senders;
    }

    @Override
    public void mount(RouteRegistry routes) {
        routes.query("/api/v1/senders", Access.VIEWER, call -> list(routes.stillAdmits(call, Access.ADMIN)));
        routes.put("/api/v1/senders/:name", Access.ADMIN, Given.class, this::save);
        routes.delete("/api/v1/senders/:name", Access.ADMIN, this::remove);
        routes.postOutward("/api/v1/senders/:name/test", Access.EDITOR, Trial.class, this::test);
        routes.query("/api/v1/deliveries", Access.VIEWER, call -> deliveries(new QueryParameters(call)));
    }

    private Json list(boolean withSettings) {
        return new Json()
                .with(
                        "senders",
                        senders.statuses().stream()
                                .map(status -> describe(status, withSettings))
                                .toList())
                .with("consoleUrl", senders.consoleUrl().current())
                .with(
                        "types",
                        senders.types().stream().map(SenderApi::describeType).toList());
    }

    private Json save(ApiRequest change, Given body) {
        String name = change.pathParam("name");
        Optional<SenderStatus> earlier = find(name);
        QueryParameters parameters = new QueryParameters(change.request().uri());
        boolean mustBeNew = parameters.takeChoice("new", "true").isPresent();
        if (mustBeNew && earlier.isPresent()) {
            throw ProblemException.taken("There is already a sender \"" + name + "\".");
        }
        RevisionCheck.check(
                change, earlier.map(status -> status.revision().whole()).orElse(null));
        try {
            SenderRegistry.checkName(name);
        } catch (IllegalArgumentException e) {
            throw refusal("name", e);
        }
        try {
            senders.save(new SenderConfig(name, body.type(), body.settings()));
        } catch (BadSettingException e) {
            throw refusal("settings." + e.setting(), e);
        } catch (IllegalArgumentException e) {
            throw new ProblemException(400, requireNonNull(e.getMessage()));
        }
        body.consoleUrl().ifPresent(senders.consoleUrl()::reachedAt);
        SenderStatus saved = find(name).orElseThrow(() -> unknown(name));
        change.audit(
                "sender.save",
                name,
                body.type() + " " + Json.text(saved.config().settings()));
        return describe(saved, true);
    }

    private static BadFieldException refusal(String field, IllegalArgumentException cause) {
        String sentence = requireNonNull(cause.getMessage());
        return new BadFieldException(field, sentence, sentence);
    }

    private Optional<SenderStatus> find(String name) {
        return senders.statuses().stream()
                .filter(status -> status.config().name().equals(name))
                .findFirst();
    }

    private Response remove(ApiRequest change) {
        String name = change.pathParam("name");
        RevisionCheck.check(
                change, find(name).map(status -> status.revision().whole()).orElse(null));
        if (rulebook.current().routes().stream()
                .anyMatch(route -> route.senders().contains(name))) {
            throw new ProblemException(409, "A route sends to \"" + name + "\". Change the routes first.");
        }
        if (!senders.remove(name)) {
            throw unknown(name);
        }
        change.audit("sender.remove", name, "");
        return Response.noContent();
    }

    private Json test(ApiRequest change, Trial body) {
        String name = change.pathParam("name");
        if (change.caller().role() == Role.ADMIN) {
            body.consoleUrl().ifPresent(senders.consoleUrl()::reachedAt);
        }
        try {
            Delivery.Attempt attempt = senders.test(name).orElseThrow(() -> unknown(name));
            boolean delivered = attempt.outcome() == Delivery.Outcome.DELIVERED;
            change.audit("sender.test", name, attempt.outcome().label());
            return new Json()
                    .with("delivered", delivered)
                    .with("detail", delivered ? "The receiver took it." : attempt.answer());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new ProblemException(503, "The server is stopping.");
        }
    }

    private Json deliveries(QueryParameters parameters) {
        String id = parameters
                .take("notification")
                .orElseThrow(() -> new ProblemException(400, "The parameter notification is required."));
        parameters.refuseOthers();
        return new Json()
                .with(
                        "deliveries",
                        senders.deliveries(id).stream()
                                .map(SenderApi::describeDelivery)
                                .toList());
    }

    private static ProblemException unknown(String name) {
        return new ProblemException(404, "There is no sender \"" + name + "\".");
    }

    private static Json describe(SenderStatus status, boolean withSettings) {
        return new Json()
                .with("name", status.config().name())
                .with("revision", status.revision().whole())
                .with("secretsRevision", status.revision().ofSecrets())
                .with("type", status.config().type())
                .with("settings", withSettings ? status.config().settings() : Map.of())
                .with("secretsSet", status.secretsSet())
                .with("waiting", status.backlog().waiting())
                .with("delivered", status.backlog().delivered())
                .with("failed", status.backlog().failed())
                .with("dropped", status.backlog().dropped())
                .with("problem", status.backlog().problem());
    }

    private static Json describeType(SenderType type) {
        List<Json> settings = type.settings().stream()
                .map(setting -> new Json()
                        .with("name", setting.name())
                        .with("secret", setting.secret())
                        .with("address", setting.address())
                        .with("required", setting.required())
                        .with("hint", setting.hint()))
                .toList();
        return new Json().with("name", type.name()).with("settings", settings);
    }

    static Json describeDelivery(Delivery delivery) {
        List<Json> attempts = delivery.attempts().stream()
                .map(attempt -> new Json()
                        .with("time", attempt.timeMillis())
                        .with("outcome", attempt.outcome().label())
                        .with("answer", attempt.answer()))
                .toList();
        return new Json()
                .with("sender", delivery.sender())
                .with("state", delivery.state().label())
                .with("reason", delivery.reason())
                .with("attempts", attempts);
    }
}
