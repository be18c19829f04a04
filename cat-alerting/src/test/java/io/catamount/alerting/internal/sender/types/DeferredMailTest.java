package io.catamount.alerting.internal.sender.types;

import static org.assertj.core.api.Assertions.assertThat;

import io.catamount.alerting.internal.sender.SenderConfig;
import io.catamount.alerting.internal.sender.SendersFixture;
import io.catamount.server.alert.Alert;
import io.catamount.server.alert.Notification;
import io.catamount.server.dispatch.Delivery;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class DeferredMailTest extends SendersFixture {
    private static final String ANN = "ann@example.org";
    private static final String BOB = "bob@example.org";
    private static final String CAI = "cai@example.org";
    private static final String GREYLISTED = "450 4.2.0 Greylisted, try again later";

    private ScriptedMailServer mail;

    @BeforeEach
    void startMail() throws IOException {
        mail = new ScriptedMailServer();
        toClose.push(mail);
        sendTo(ANN, BOB, CAI);
    }

    private void sendTo(String... addresses) {
        senders.save(new SenderConfig(
                "mail",
                "smtp",
                Map.of(
                        "host",
                        "127.0.0.1",
                        "port",
                        "" + mail.port(),
                        "security",
                        "plain",
                        "from",
                        "cat@example.org",
                        "to",
                        String.join(",", addresses))));
    }

    private Delivery.State mail(String subject) throws Exception {
        return attempt("mail", new Notification(subject, 0, subject, List.of(alert(Alert.Status.FIRING))))
                .state();
    }

    private Delivery.State awaitEnd(String subject) {
        clock.advance(Duration.ofMinutes(5));
        return await("mail", subject, delivery -> delivery.state() != Delivery.State.WAITING)
                .state();
    }

    @Test
    void aGreylistedRecipientGetsItsMailsLaterAndInOrderWhileTheOthersGetThemAtOnceAndOnce() throws Exception {
        mail.replies.put(BOB, GREYLISTED);
        assertThat(mail("fired")).isEqualTo(Delivery.State.WAITING);
        mail.replies.clear();
        assertThat(mail("recovered")).isEqualTo(Delivery.State.WAITING);
        assertThat(mail.mailbox(ANN)).containsExactly("fired", "recovered");
        assertThat(mail.mailbox(BOB)).isEmpty();

        senders.close();
        open();
        assertThat(awaitEnd("recovered")).isEqualTo(Delivery.State.DELIVERED);
        assertThat(awaitEnd("fired")).isEqualTo(Delivery.State.DELIVERED);
        for (String address : List.of(ANN, BOB, CAI)) {
            assertThat(mail.mailbox(address)).containsExactly("fired", "recovered");
        }
    }

    @Test
    void aFullMailboxHoldsUpNoOtherRecipientAndIsOwedNothingOnceRemoved() throws Exception {
        mail.replies.put(BOB, "452 4.2.2 Over quota");
        assertThat(mail("first")).isEqualTo(Delivery.State.WAITING);
        mail.replies.put(CAI, GREYLISTED);
        mail("second");
        mail.replies.remove(CAI);
        clock.advance(Duration.ofMinutes(5));
        await(
                "mail",
                "second",
                delivery ->
                        delivery.attempts().get(delivery.attempts().size() - 1).outcome()
                                == Delivery.Outcome.DELIVERED);
        assertThat(mail.mailbox(CAI)).containsExactly("first", "second");

        sendTo(ANN, CAI);
        assertThat(awaitEnd("second")).isEqualTo(Delivery.State.DELIVERED);
        assertThat(mail.mailbox(ANN)).containsExactly("first", "second");
    }

    @Test
    void aClosedMailboxFailsTheMailButOnlyAfterTheGreylistedOneHasIt() throws Exception {
        mail.replies.putAll(Map.of(BOB, GREYLISTED, CAI, "550 5.1.1 No such user"));
        assertThat(mail("fired")).isEqualTo(Delivery.State.WAITING);
        mail.replies.clear();
        assertThat(awaitEnd("fired")).isEqualTo(Delivery.State.FAILED);
        assertThat(List.of(mail.mailbox(ANN), mail.mailbox(BOB), mail.mailbox(CAI)))
                .containsExactly(List.of("fired"), List.of("fired"), List.of());
    }

    @Test
    void aRefusedFromAddressLosesNothing() throws Exception {
        mail.replies.put("cat@example.org", "550 5.7.1 Not allowed to send as this sender");
        assertThat(mail("fired")).isEqualTo(Delivery.State.WAITING);
        mail.replies.clear();
        assertThat(awaitEnd("fired")).isEqualTo(Delivery.State.DELIVERED);
    }
}
