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
import io.catamount.server.alert.SenderType;
import io.catamount.server.dispatch.BacklogState;
import io.catamount.server.dispatch.Delivery;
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

            @Doc(REACHED_URL) Optional<String> consoleUrl) {}

    @Doc(name = "Sender")
    private record SenderAnswer(
            String name,
            String revision,
            @Doc("It changes when a secret does.") String secretsRevision,
            String type,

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
                .answer(SenderList.class, request -> list(request.stillAdmitted(ADMIN)));
        routes.put("/api/v1/senders/:name", ADMIN, "saveSender", "Adds or replaces a sender")
                .params(REVISION, RuleApi.NEW)
                .returns("The sender as it is stored.")
                .answer(NewSender.class, SenderAnswer.class, this::save);
        routes.delete("/api/v1/senders/:name", ADMIN, "removeSender", "Removes a sender with its backlog and records")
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
                .answer(DeliveryList.class, request -> deliveries(request.parameters()));
    }

    private SenderRegistry senders() {
        return alerting.get().senders;
    }

    private SenderList list(boolean withSettings) {
        SenderRegistry senders = senders();
        return new SenderList(
                senders.statuses().stream()
                        .map(status -> SenderAnswer.of(status, withSettings))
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
        try {
            SenderRegistry.checkName(name);
        } catch (IllegalArgumentException e) {
            throw refusal("name", e);
        }
        try {
            senders().save(new SenderConfig(name, body.type(), body.settings()));
        } catch (BadSettingException e) {
            throw refusal("settings." + e.setting(), e);
        } catch (IllegalArgumentException e) {
            throw new ProblemException(400, requireNonNull(e.getMessage()));
        }
        body.consoleUrl().ifPresent(senders().consoleUrl()::reachedAt);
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

    private void checkRevision(ApiRequest request, String name) {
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
        if (request.caller().role() == Role.ADMIN) {
            body.consoleUrl().ifPresent(senders().consoleUrl()::reachedAt);
        }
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

    private DeliveryList deliveries(QueryParameters parameters) {
        String id = parameters
                .take(NOTIFICATION)
                .orElseThrow(() -> new ProblemException(400, "The parameter notification is required."));
        parameters.refuseOthers();
        return new DeliveryList(
                senders().deliveries(id).stream().map(DeliveryAnswer::of).toList());
    }

    private static ProblemException unknown(String name) {
        return new ProblemException(404, "There is no sender \"" + name + "\".");
    }
}
