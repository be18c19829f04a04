package io.catamount.server.internal.alerting;

import static io.catamount.server.internal.web.Access.ADMIN;
import static io.catamount.server.internal.web.Access.EDITOR;
import static io.catamount.server.internal.web.Access.VIEWER;
import static io.catamount.server.internal.web.RevisionCheck.REVISION;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.catamount.alerting.internal.engine.AlertingService;
import io.catamount.alerting.internal.sender.SenderConfig;
import io.catamount.alerting.internal.sender.SenderRegistry;
import io.catamount.alerting.internal.sender.SenderStatus;
import io.catamount.alerting.internal.sender.types.BadSettingException;
import io.catamount.common.internal.input.BadFieldException;
import io.catamount.common.internal.input.Doc;
import io.catamount.common.internal.input.FieldChecks;
import io.catamount.consumer.internal.access.ForbiddenException;
import io.catamount.consumer.internal.access.Restriction;
import io.catamount.server.alert.SenderType;
import io.catamount.server.dispatch.BacklogState;
import io.catamount.server.dispatch.Delivery;
import io.catamount.server.internal.web.Access;
import io.catamount.server.internal.web.Api;
import io.catamount.server.internal.web.ApiJson;
import io.catamount.server.internal.web.ApiRequest;
import io.catamount.server.internal.web.HandlerPool;
import io.catamount.server.internal.web.ProblemException;
import io.catamount.server.internal.web.QueryParameters;
import io.catamount.server.internal.web.RevisionCheck;
import io.catamount.server.internal.web.Role;
import io.catamount.server.internal.web.RouteRegistry;
import io.catamount.server.internal.web.openapi.Param;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** {@code /api/v1/senders} and {@code /api/v1/deliveries}. */
final class SenderApi implements Api {
    private static final Param NOTIFICATION =
            Param.text("notification", "Its id.").required();
    static final String REACHED_URL =
            "Where the caller reaches the console, ending in a slash. Without public-url, links lead to the last that an admin gave, unless it is on loopback.";

    private record NewSender(
            String type,

            @Doc(
                    "A secret that is left out keeps its value, and an empty one is removed. When the type or the address changes, none may be left out.")
            Map<String, String> settings,

            @Doc(
                    "With one, it hears only of that team's services. An empty one shares it. Left out, it stays, or is the caller's only team.")
            Optional<String> team,

            @Doc(REACHED_URL) Optional<String> consoleUrl) {}

    @Doc(name = "Sender")
    private record SenderAnswer(
            String name,
            String revision,
            @Doc("It changes when a secret does.") String secretsRevision,
            String type,
            Optional<String> team,

            @Doc("Without the secrets, and empty for anyone but an admin.")
            Map<String, String> settings,

            @Doc("The names of the secrets that have a value.")
            List<String> secretsSet,

            @JsonUnwrapped BacklogState backlog) {
        static SenderAnswer of(SenderStatus status, boolean withSettings) {
            return new SenderAnswer(
                    status.config().name(),
                    status.revision().whole(),
                    status.revision().ofSecrets(),
                    status.config().type(),
                    status.config().team(),
                    withSettings ? status.config().settings() : Map.of(),
                    status.secretsSet(),
                    status.backlog());
        }
    }

    @Doc(name = "SenderType")
    private record SenderTypeAnswer(String name, List<SenderType.Setting> settings) {}

    private record SenderList(
            @Doc("By name.") List<SenderAnswer> senders,

            @Doc("What the links in notifications begin with.")
            String consoleUrl,

            List<SenderTypeAnswer> types) {}

    private record TestMessage(@Doc(REACHED_URL) Optional<String> consoleUrl) {}

    private record TestOutcome(boolean delivered, String detail) {}

    private record DeliveryAttempt(
            @Doc(Doc.TIME) long time,

            @Doc("Unknown while it is under way, or if a stop cut it short.")
            Delivery.Outcome outcome,

            @Doc("What the receiver said against it.") String answer) {}

    @Doc(name = "Delivery")
    private record DeliveryAnswer(
            String sender,
            Delivery.State state,

            @Doc("Why it failed or was dropped. Otherwise empty.")
            String reason,

            List<DeliveryAttempt> attempts) {
        static DeliveryAnswer of(Delivery delivery) {
            List<DeliveryAttempt> attempts = delivery.attempts().stream()
                    .map(one -> new DeliveryAttempt(one.timeMillis(), one.outcome(), one.answer()))
                    .toList();
            return new DeliveryAnswer(delivery.sender(), delivery.state(), delivery.reason(), attempts);
        }
    }

    private record DeliveryList(List<DeliveryAnswer> deliveries) {}

    private final Supplier<AlertingService> alerting;

    SenderApi(Supplier<AlertingService> alerting) {
        this.alerting = alerting;
    }

    @Override
    public void mount(RouteRegistry routes) {
        routes.get("/api/v1/senders", VIEWER, "listSenders", "The senders, and the types that there are")
                .answer(SenderList.class, this::list);
        routes.put("/api/v1/senders/:name", Access.TEAM_ADMIN, "saveSender", "Adds or replaces a sender")
                .params(REVISION, RuleApi.NEW)
                .returns("The sender as it is stored.")
                .answer(NewSender.class, SenderAnswer.class, this::save);
        routes.delete(
                        "/api/v1/senders/:name",
                        Access.TEAM_ADMIN,
                        "removeSender",
                        "Removes a sender with its backlog and records")
                .params(REVISION)
                .run(this::remove);
        routes.post(
                        "/api/v1/senders/:name/test",
                        EDITOR,
                        "testSender",
                        "Sends a test message, and waits for the outcome")
                .on(HandlerPool.OUTWARD)
                .returns("Whether or not the receiver accepted it.")
                .answer(TestMessage.class, TestOutcome.class, this::test);
        routes.get("/api/v1/deliveries", VIEWER, "listDeliveries", "What became of a notification")
                .params(NOTIFICATION)
                .returns("One for each sender that has it on record.")
                .answer(DeliveryList.class, request -> deliveries(request));
    }

    private SenderRegistry senders() {
        return alerting.get().senders;
    }

    static boolean isVisible(ApiRequest request, SenderConfig sender) {
        return sender.team().isEmpty()
                || isOwn(request, sender.team())
                || request.visibility().isAll();
    }

    private static boolean isOwn(ApiRequest request, Optional<String> team) {
        Restriction held = request.caller().restriction();
        return held.equals(Restriction.NONE)
                || team.filter(held.teamNames()::contains).isPresent();
    }

    private static void requireOwn(ApiRequest request, Optional<String> team) {
        if (!isOwn(request, team)) {
            throw new ForbiddenException("You can manage only the senders of your own teams.");
        }
    }

    private SenderList list(ApiRequest request) {
        SenderRegistry senders = senders();
        return new SenderList(
                senders.statuses().stream()
                        .filter(status -> isVisible(request, status.config()))
                        .map(status -> SenderAnswer.of(
                                status,
                                request.caller().role() == Role.ADMIN
                                        && isOwn(request, status.config().team())))
                        .toList(),
                senders.consoleUrl().current(),
                senders.types().stream()
                        .map(type -> new SenderTypeAnswer(type.name(), type.settings()))
                        .toList());
    }

    private SenderAnswer save(ApiRequest request, NewSender body) {
        String name = request.pathParam("name");
        if (request.parameters().takeChoice(RuleApi.NEW).isPresent()
                && find(name).isPresent()) {
            throw ProblemException.taken("There is already a sender \"" + name + "\".");
        }
        checkRevision(request, name);
        List<String> own = request.caller().restriction().teamNames();
        Optional<String> team = body.team()
                .or(() -> find(name).flatMap(status -> status.config().team()))
                .or(() -> own.stream().filter(only -> own.size() == 1).findFirst())
                .filter(given -> !given.isEmpty());
        requireOwn(request, team);
        team.ifPresent(given -> FieldChecks.require(
                request.teams().named(given).isPresent(), "team", "there is no team \"" + given + "\"."));
        try {
            SenderRegistry.checkName(name);
        } catch (IllegalArgumentException e) {
            throw refusal("name", e);
        }
        try {
            senders().save(new SenderConfig(name, body.type(), body.settings(), team));
        } catch (BadSettingException e) {
            throw refusal("settings." + e.setting(), e);
        } catch (IllegalArgumentException e) {
            throw new ProblemException(400, requireNonNull(e.getMessage()));
        }
        noteConsoleUrl(request, body.consoleUrl());
        SenderStatus saved = find(name).orElseThrow(() -> unknown(name));
        request.audit(
                "sender.save",
                name,
                body.type() + " " + ApiJson.text(saved.config().settings()));
        return SenderAnswer.of(saved, true);
    }

    private static BadFieldException refusal(String field, IllegalArgumentException cause) {
        String sentence = requireNonNull(cause.getMessage());
        return new BadFieldException(field, sentence, sentence);
    }

    private Optional<SenderStatus> find(String name) {
        return senders().statuses().stream()
                .filter(status -> status.config().name().equals(name))
                .findFirst();
    }

    /** It goes into every team's links. */
    private void noteConsoleUrl(ApiRequest request, Optional<String> url) {
        url.filter(given -> request.stillAdmitted(ADMIN)).ifPresent(senders().consoleUrl()::reachedAt);
    }

    private void checkRevision(ApiRequest request, String name) {
        find(name).ifPresent(status -> requireOwn(request, status.config().team()));
        RevisionCheck.check(
                request, find(name).map(status -> status.revision().whole()).orElse(null));
    }

    private void remove(ApiRequest request) {
        String name = request.pathParam("name");
        checkRevision(request, name);
        if (alerting.get().rules.current().routes().stream()
                .anyMatch(route -> route.senders().contains(name))) {
            throw new ProblemException(409, "A route sends to \"" + name + "\". Change the routes first.");
        }
        if (!senders().remove(name)) {
            throw unknown(name);
        }
        request.audit("sender.remove", name, "");
    }

    private TestOutcome test(ApiRequest request, TestMessage body) {
        String name = request.pathParam("name");
        find(name)
                .filter(status -> !request.visibility().isAll())
                .ifPresent(status -> requireOwn(request, status.config().team()));
        noteConsoleUrl(request, body.consoleUrl());
        try {
            Delivery.Attempt attempt = senders().test(name).orElseThrow(() -> unknown(name));
            boolean delivered = attempt.outcome() == Delivery.Outcome.DELIVERED;
            request.audit("sender.test", name, attempt.outcome().label());
            return new TestOutcome(delivered, delivered ? "The receiver accepted it." : attempt.answer());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new ProblemException(503, "The server is stopping.");
        }
    }

    private DeliveryList deliveries(ApiRequest request) {
        QueryParameters parameters = request.parameters();
        String id = parameters
                .take(NOTIFICATION)
                .orElseThrow(() -> new ProblemException(400, "The parameter notification is required."));
        parameters.refuseOthers();
        return new DeliveryList(senders().deliveries(id).stream()
                .filter(delivery -> find(delivery.sender())
                        .filter(status -> isVisible(request, status.config()))
                        .isPresent())
                .map(DeliveryAnswer::of)
                .toList());
    }

    private static ProblemException unknown(String name) {
        return new ProblemException(404, "There is no sender \"" + name + "\".");
    }
}
