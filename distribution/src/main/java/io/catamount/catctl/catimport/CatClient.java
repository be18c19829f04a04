package io.catamount.catctl.catimport;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.catamount.consumer.store.Resolution;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.URLEncoder;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;

/** Asks a running CAT for the XML of its pages. It sends no credentials, and follows no redirect. */
final class CatClient {
    private static final int CONNECT_MILLIS = 10_000;
    private static final int SILENCE_MILLIS = 120_000;
    private static final DateTimeFormatter DATE = DateTimeFormatter.ofPattern("yyyyMMddHH", Locale.ROOT);

    private final String pages;
    private final ZoneId zone;

    /** What CAT's state report says of an hour. */
    private record State(Optional<LocalDateTime> start, Set<String> domains) {}

    /** The address of any of CAT's pages will do. */
    CatClient(String url, ZoneId zone) {
        if (!url.matches("(?i)https?://[^/?#@\\s]+(/[^\\s]*)?")) {
            throw new ImportException("--cat must look like http://cat.example:8080, with no login in it");
        }
        pages = url.replaceFirst("(?i)^(https?://[^/]+[^?#]*?)(/cat(/[rs](/[^?#]*)?)?)?/*([?#].*)?$", "$1") + "/cat/r/";
        this.zone = zone;
    }

    long currentHour() {
        LocalDateTime start =
                state("").start.orElseThrow(() -> new ImportException(pages + "state does not tell CAT's time"));
        return Resolution.HOUR.floor(start.atZone(zone).toInstant().toEpochMilli());
    }

    /** Those that sent anything in the hour. */
    Set<String> domains(long hourMillis) {
        State state = state(dateOf(hourMillis));
        if (!state.domains.isEmpty()) {
            requireHour(state.start, hourMillis);
        }
        return state.domains;
    }

    private State state(String date) {
        return get("state?domain=cat&ip=All" + date, "state", xml -> {
            CatDocument.enterReport(xml);
            State state =
                    new State(xml.attribute("startTime").map(text -> CatDocument.timeOf(text, xml)), new TreeSet<>());
            readState(xml, state.domains);
            return state;
        });
    }

    private void readState(XmlCursor xml, Set<String> domains) {
        while (xml.nextChild()) {
            if (xml.name().equals("processDomain")) {
                domains.add(xml.required("name"));
            } else if (xml.name().equals("message") && xml.attribute("time").isPresent()) {
                requireZone(xml);
            }
            readState(xml, domains);
        }
    }

    /** A minute of the state report has its time twice: since the epoch, and on CAT's clock. */
    private void requireZone(XmlCursor minute) {
        if (!minute.required("id").matches("\\d{1,14}")) {
            throw minute.problem("its id is not a time");
        }
        long millis = Long.parseLong(minute.required("id"));
        LocalDateTime shown = CatDocument.timeOf(minute.required("time"), minute);
        if (!shown.equals(localTimeOf(millis))) {
            throw new ImportException("CAT's clock showed " + shown + " at " + Instant.ofEpochMilli(millis)
                    + ", so its zone is not " + zone.normalized() + "; give it as --zone, such as Asia/Shanghai");
        }
    }

    /** The parameters are names and values in turn. */
    CatDocument report(CatHour hour, String... parameters) {
        // CAT names each of these pages by its report's initial.
        StringBuilder page =
                new StringBuilder(hour.kind.label().charAt(0) + "?domain=" + URLEncoder.encode(hour.domain, UTF_8));
        for (int i = 0; i < parameters.length; i += 2) {
            page.append('&').append(parameters[i]).append('=').append(URLEncoder.encode(parameters[i + 1], UTF_8));
        }
        CatDocument document = get(
                page + dateOf(hour.hourMillis),
                hour.kind.label(),
                xml -> new CatDocument(hour.kind, xml).readFigures());
        if (!document.figures.isEmpty()) {
            requireHour(document.start, hour.hourMillis);
            if (!document.domain.equals(hour.domain)) {
                throw new ImportException("CAT answered with the domain " + document.domain);
            }
        }
        return document;
    }

    /** CAT answers with its current hour where it cannot make out the one that was asked for. */
    private void requireHour(Optional<LocalDateTime> start, long hourMillis) {
        if (!start.equals(Optional.of(localTimeOf(hourMillis)))) {
            throw new ImportException("CAT answered with another hour than " + localTimeOf(hourMillis));
        }
    }

    /** A date is a whole hour of CAT's clock. An hour that no date names alone is so many steps from the current one. */
    private String dateOf(long hourMillis) {
        LocalDateTime local = localTimeOf(hourMillis);
        return local.getMinute() == 0 && zone.getRules().getValidOffsets(local).size() == 1
                ? "&date=" + DATE.format(local)
                : "&step=" + (hourMillis - currentHour()) / Resolution.HOUR.millis();
    }

    private LocalDateTime localTimeOf(long millis) {
        return LocalDateTime.ofInstant(Instant.ofEpochMilli(millis), zone).withNano(0);
    }

    private <T> T get(String page, String root, Function<XmlCursor, T> reader) {
        String url = pages + page + "&forceDownload=xml";
        try {
            // Unlike the JDK's newer client, this one gives up on an answer that stalls halfway.
            HttpURLConnection connection =
                    (HttpURLConnection) URI.create(url).toURL().openConnection();
            connection.setConnectTimeout(CONNECT_MILLIS);
            connection.setReadTimeout(SILENCE_MILLIS);
            connection.setInstanceFollowRedirects(false);
            if (connection.getResponseCode() != 200) {
                String status = "it answered " + connection.getResponseCode();
                connection.disconnect();
                throw new ImportException(status);
            }
            try (InputStream bytes = connection.getInputStream()) {
                XmlCursor xml = new XmlCursor(bytes);
                if (!xml.name().equals(root)) {
                    throw new ImportException("it did not answer as CAT does");
                }
                return reader.apply(xml);
            }
        } catch (IOException | IllegalArgumentException | ImportException e) {
            throw new ImportException(url + ": " + (e instanceof ImportException ? e.getMessage() : e.toString()), e);
        }
    }
}
