package io.catamount.alerting.internal.sender.types;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.catamount.server.alert.Notification;
import io.catamount.server.alert.SenderType;
import io.catamount.server.dispatch.Sender;
import io.catamount.server.dispatch.SenderException;
import jakarta.mail.Address;
import jakarta.mail.MessagingException;
import jakarta.mail.SendFailedException;
import jakarta.mail.Session;
import jakarta.mail.Transport;
import jakarta.mail.internet.AddressException;
import jakarta.mail.internet.InternetAddress;
import jakarta.mail.internet.MimeMessage;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.net.ssl.SSLSocketFactory;
import org.eclipse.angus.mail.smtp.SMTPSendFailedException;
import org.jspecify.annotations.Nullable;

/** Plain-text mail. With TLS, the server's certificate must be trusted and must name the host. */
record SmtpType(Supplier<SSLSocketFactory> tls) implements SenderType {
    private static final PlainTextFormatter TEXT = PlainTextFormatter.within(200_000, UnaryOperator.identity());
    private static final Map<String, String> PORTS = Map.of("starttls", "587", "tls", "465", "plain", "25");
    private static final int MAX_RECIPIENTS = 50;
    private static final int MAX_SUBJECT_CHARACTERS = 200;

    /** An interruption does not end a socket's wait, so each step has a time-out of its own. */
    private static final String STEP_MILLIS = "20000";

    @Override
    public String name() {
        return "smtp";
    }

    @Override
    public List<Setting> settings() {
        return List.of(
                Setting.required("host", "The mail server").asAddress(),
                Setting.optional("security", "starttls (the default), tls or plain")
                        .asAddress(),
                Setting.optional("port", "By default 587 for starttls, 465 for tls and 25 for plain")
                        .asAddress(),
                Setting.optional("username", "If the server asks for a login"),
                Setting.optional("password", "If the server asks for a login").asSecret(),
                Setting.required("from", "The sender's address"),
                Setting.required("to", "Addresses with commas between"));
    }

    @Override
    public Sender<Notification> create(String name, Map<String, String> settings) {
        Properties properties = properties(settings);
        Optional<SenderCredentials> credentials = SenderCredentials.of(settings);
        InternetAddress from = addresses(settings, "from", 1)[0];
        InternetAddress[] to = addresses(settings, "to", MAX_RECIPIENTS);
        return new Mailer(name, properties, credentials, from, List.of(to));
    }

    private record Mailer(
            String name,
            Properties properties,
            Optional<SenderCredentials> credentials,
            InternetAddress from,
            List<InternetAddress> to)
            implements Sender<Notification> {
        @Override
        public void send(Notification notification) throws SenderException {
            send(notification, recipient -> true);
        }

        @Override
        public void send(Notification notification, Predicate<String> wanted) throws SenderException {
            Address[] envelope = to.stream()
                    .filter(address -> wanted.test(address.getAddress()))
                    .toArray(Address[]::new);
            if (envelope.length == 0) {
                return;
            }
            try {
                MimeMessage mail = compose(Session.getInstance(properties), name, notification);
                mail.setFrom(from);
                mail.setRecipients(MimeMessage.RecipientType.TO, to.toArray(Address[]::new));
                if (credentials.isPresent()) {
                    Transport.send(
                            mail,
                            envelope,
                            credentials.get().username(),
                            credentials.get().password());
                } else {
                    Transport.send(mail, envelope);
                }
            } catch (MessagingException e) {
                throw explain(e);
            }
        }
    }

    private Properties properties(Map<String, String> settings) {
        String host = settings.getOrDefault("host", "").strip();
        if (!host.matches("[\\w.:-]{1,253}") || host.matches("[^:]*:[^:]*")) {
            throw new BadSettingException("host", "The setting host must be a host's name or address, without a port.");
        }
        String security = settings.getOrDefault("security", "starttls").strip().toLowerCase(Locale.ROOT);
        String usualPort = PORTS.get(security);
        if (usualPort == null) {
            throw new BadSettingException("security", "The setting security must be starttls, tls or plain.");
        }
        String port = settings.getOrDefault("port", usualPort).strip();
        if (!port.matches("[1-9]\\d{0,4}") || Integer.parseInt(port) > 65_535) {
            throw new BadSettingException("port", "The setting port must be a number from 1 to 65535.");
        }
        Properties properties = new Properties();
        properties.setProperty("mail.smtp.host", host);
        properties.setProperty("mail.smtp.port", port);
        properties.setProperty("mail.smtp.connectiontimeout", STEP_MILLIS);
        properties.setProperty("mail.smtp.timeout", STEP_MILLIS);
        properties.setProperty("mail.smtp.writetimeout", STEP_MILLIS);
        // One closed mailbox must not keep an alert from the others.
        properties.setProperty("mail.smtp.sendpartial", "true");
        properties.setProperty("mail.smtp.quitwait", "false");
        if (!security.equals("plain")) {
            properties.setProperty(
                    security.equals("tls") ? "mail.smtp.ssl.enable" : "mail.smtp.starttls.enable", "true");
            properties.setProperty("mail.smtp.starttls.required", Boolean.toString(security.equals("starttls")));
            properties.setProperty("mail.smtp.ssl.checkserveridentity", "true");
            properties.setProperty("mail.smtp.socketFactory.fallback", "false");
            properties.putAll(Map.of("mail.smtp.ssl.socketFactory", tls.get()));
        }
        return properties;
    }

    private static InternetAddress[] addresses(Map<String, String> settings, String name, int most) {
        try {
            InternetAddress[] addresses = InternetAddress.parse(settings.getOrDefault(name, ""), true);
            if (addresses.length == 0 || addresses.length > most) {
                throw new AddressException("it has " + addresses.length + " addresses");
            }
            for (InternetAddress address : addresses) {
                address.validate();
                // A name is encoded for the header only when it is set.
                address.setPersonal(address.getPersonal(), UTF_8.name());
            }
            return addresses;
        } catch (AddressException | IOException e) {
            throw new BadSettingException(
                    name,
                    "The setting " + name + " must be "
                            + (most == 1 ? "one mail address" : "up to " + most + " mail addresses") + ": "
                            + e.getMessage()
                            + ".");
        }
    }

    private static MimeMessage compose(Session session, String sender, Notification notification)
            throws MessagingException {
        UUID id = UUID.nameUUIDFromBytes((sender + "\n" + notification.id()).getBytes(UTF_8));
        MimeMessage mail = new MimeMessage(session) {
            @Override
            protected void updateMessageID() throws MessagingException {
                setHeader("Message-ID", "<" + id + "@catamount>");
            }
        };
        // A mail reader would decode whatever follows "=?".
        int[] subject = PlainTextFormatter.oneLine(notification.title())
                .replace("=?", "= ?")
                .codePoints()
                .limit(MAX_SUBJECT_CHARACTERS)
                .toArray();
        mail.setSubject(new String(subject, 0, subject.length), UTF_8.name());
        mail.setHeader("Auto-Submitted", "auto-generated");
        mail.setText(TEXT.of(notification), UTF_8.name());
        return mail;
    }

    private static SenderException explain(MessagingException failure) {
        String answer = failure.getMessage() + (failure.getCause() == null ? "" : ": " + failure.getCause());
        if (!(failure instanceof SendFailedException refused)) {
            return SenderException.temporary(answer);
        }
        boolean reachedSome = any(refused.getValidSentAddresses());
        if (!reachedSome && refused instanceof SMTPSendFailedException smtp) {
            // A refusal of the from address stops every mail until somebody mends it.
            boolean mailIsAtFault =
                    smtp.getReturnCode() >= 550 && !smtp.getCommand().startsWith("MAIL");
            return mailIsAtFault ? SenderException.permanent(answer) : SenderException.temporary(answer);
        }
        String said = (reachedSome ? "It reached only some of its recipients. " : "") + answer;
        Set<String> deferred = Stream.ofNullable(refused.getValidUnsentAddresses())
                .flatMap(Stream::of)
                .map(address -> ((InternetAddress) address).getAddress())
                .collect(Collectors.toSet());
        if (any(refused.getInvalidAddresses())) {
            return SenderException.permanent(said).deferring(deferred);
        }
        return SenderException.temporary(said).deferring(deferred);
    }

    private static boolean any(Address @Nullable [] addresses) {
        return addresses != null && addresses.length > 0;
    }
}
