package io.catamount.catctl.catimport;

import io.catamount.consumer.store.Resolution;
import io.catamount.server.internal.catimport.ImportedReport;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One answer or export of CAT's transaction, event or problem report. Its header is read at once, and its figures on demand. */
final class CatDocument {
    static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm:ss", Locale.ROOT);

    /** CAT's name for the sum of all hosts, or of all names. */
    static final String ALL = "All";

    private static final int MAX_FIGURES = 5_000_000;
    private static final int MAX_IDS = 1_000;
    private static final double MAX_COUNT = 1e12;
    private static final List<String> PERCENTILES =
            List.of("line50Value", "line90Value", "line95Value", "line99Value", "line999Value", "line9999Value");
    private static final Pattern MESSAGE_ID = Pattern.compile("-(\\d{6})-\\d+$");

    final ImportedReport kind;
    final String domain;

    /** On CAT's clock. A report that has nothing may lack both. */
    final Optional<LocalDateTime> start;

    private final Optional<LocalDateTime> end;

    final Set<String> hosts = new TreeSet<>();
    final Map<CatKey, CatFigures> figures = new LinkedHashMap<>();

    /** The hours that its first message ids were made in. Unlike its times, these depend on no zone. */
    final List<Long> idHours = new ArrayList<>();

    private final XmlCursor xml;
    private int figuresRead;

    /** The cursor stands at the root. */
    CatDocument(ImportedReport kind, XmlCursor xml) {
        this.kind = kind;
        this.xml = xml;
        if (xml.name().equals(kind.label())) {
            enterReport(xml);
        }
        domain = xml.required("domain");
        start = xml.attribute("startTime").map(text -> timeOf(text, xml));
        end = xml.attribute("endTime").map(text -> timeOf(text, xml));
    }

    /** By the root of a page's XML, or of a report alone. */
    static Optional<ImportedReport> kindOf(String root) {
        return Stream.of(ImportedReport.values())
                .filter(kind -> root.equals(kind.label()) || root.equals(kind.label() + "-report"))
                .findFirst();
    }

    /** A page has its report among other things. */
    static void enterReport(XmlCursor xml) {
        while (xml.nextChild()) {
            if (xml.name().equals("report")) {
                return;
            }
            xml.skip();
        }
        throw new ImportException("it has no report");
    }

    static LocalDateTime timeOf(String text, XmlCursor xml) {
        try {
            return LocalDateTime.parse(text, TIME);
        } catch (DateTimeException e) {
            throw xml.problem("\"" + text + "\" is not a time");
        }
    }

    /** False for the report of a day, a week or a month. A change of the clocks can make an hour look like two. */
    boolean isOfOneHour() {
        return start.isPresent()
                && end.isPresent()
                && Duration.between(start.get(), end.get()).toMinutes() <= 2 * 60;
    }

    CatDocument readFigures() {
        while (xml.nextChild()) {
            switch (xml.name()) {
                case "ip" -> addHost(xml.text());
                case "machine" -> readMachine();
                default -> xml.skip();
            }
        }
        xml.finish();
        return this;
    }

    private void addHost(String host) {
        countFigure();
        if (!host.equalsIgnoreCase(ALL)) {
            hosts.add(host);
        }
    }

    private void readMachine() {
        String ip = xml.required("ip");
        String host = ip.equalsIgnoreCase(ALL) ? null : ip;
        int before = figures.size();
        while (xml.nextChild()) {
            if (kind == ImportedReport.PROBLEM && xml.name().equals("entity")) {
                readProblem(host);
            } else if (kind != ImportedReport.PROBLEM && xml.name().equals("type")) {
                readType(new CatKey(xml.required("id"), null, host));
            } else {
                xml.skip();
            }
        }
        if (figures.size() > before) {
            addHost(ip);
        }
    }

    private record Name(CatFigures totals, Map<Integer, CatFigures> minutes) {}

    private void readType(CatKey key) {
        CatFigures totals = figuresHere("totalCount", "failCount");
        Map<Integer, CatFigures> minutes = new TreeMap<>();
        Map<String, Name> names = new LinkedHashMap<>();
        while (xml.nextChild()) {
            if (xml.name().equals("name")) {
                String id = xml.required("id");
                Name name = new Name(figuresHere("totalCount", "failCount"), new TreeMap<>());
                while (xml.nextChild()) {
                    readMinuteOrId("range", name.minutes);
                }
                names.put(id, name);
            } else {
                readMinuteOrId("range2", minutes);
            }
        }
        add(key, totals.with(minutes, Map.of()));
        // The graphs of a whole type have their sum as a name, and CAT's merger then counts every other name twice.
        Name all = names.get(ALL);
        if (all != null && names.size() > 1 && all.totals.count() == totals.count()) {
            names.remove(ALL);
        }
        boolean doubled = all != null
                && names.values().stream()
                                .mapToLong(name -> name.totals.count())
                                .sum()
                        == 2 * totals.count();
        names.forEach((id, name) ->
                add(key.withName(id), (doubled ? name.totals.halved() : name.totals).with(name.minutes, Map.of())));
    }

    private void readMinuteOrId(String element, Map<Integer, CatFigures> minutes) {
        if (xml.name().endsWith("MessageUrl")) {
            noteId(xml.text());
            return;
        }
        if (xml.name().equals(element)) {
            addMinute(minutes, count("value"), figuresHere("count", "fails"));
        }
        xml.skip();
    }

    private void addMinute(Map<Integer, CatFigures> minutes, long minute, CatFigures calls) {
        if (minute < 60 && calls.count() > 0) {
            minutes.merge((int) minute, calls, CatFigures::plus);
        }
    }

    private void readProblem(@Nullable String host) {
        CatKey key = new CatKey(xml.required("type"), xml.attribute("status").orElse(""), host);
        Map<Long, Long> steps = new TreeMap<>();
        Map<Integer, CatFigures> minutes = new TreeMap<>();
        while (xml.nextChild()) {
            if (xml.name().equals("duration")) {
                countFigure();
                steps.merge(count("value"), count("count"), Long::sum);
                while (xml.nextChild()) {
                    noteId(xml.text());
                }
            } else if (xml.name().equals("thread")) {
                readSegments(minutes);
            } else {
                xml.skip();
            }
        }
        steps.values().removeIf(calls -> calls == 0);
        add(
                key,
                CatFigures.ofCount(steps.values().stream().reduce(0L, Long::sum))
                        .with(minutes, steps));
    }

    private void readSegments(Map<Integer, CatFigures> minutes) {
        while (xml.nextChild()) {
            if (xml.name().equals("segment")) {
                countFigure();
                addMinute(minutes, count("id"), CatFigures.ofCount(count("count")));
            }
            xml.skip();
        }
    }

    private void add(CatKey key, CatFigures calls) {
        if (calls.count() > 0) {
            figures.merge(key, calls, CatFigures::orBetter);
        }
    }

    private void noteId(String id) {
        Matcher hour = MESSAGE_ID.matcher(id);
        if (idHours.size() < MAX_IDS && hour.find()) {
            idHours.add(Long.parseLong(hour.group(1)) * Resolution.HOUR.millis());
        }
    }

    private CatFigures figuresHere(String countName, String failuresName) {
        countFigure();
        List<Double> percentiles = PERCENTILES.stream().map(this::number).toList();
        return new CatFigures(
                count(countName),
                count(failuresName),
                number("sum"),
                number("sum2"),
                number("min"),
                number("max"),
                // CAT's percentiles are at least 1, and zero where it has worked none out.
                percentiles.stream().allMatch(ms -> ms > 0) ? percentiles : List.of(),
                Map.of(),
                Map.of());
    }

    private void countFigure() {
        if (++figuresRead > MAX_FIGURES) {
            throw new ImportException("it has over " + MAX_FIGURES + " rows and minutes");
        }
    }

    private long count(String attribute) {
        double value = number(attribute);
        if (value < 0 || value > MAX_COUNT || value != Math.rint(value)) {
            throw xml.problem(attribute + " is not a count");
        }
        return (long) value;
    }

    /** CAT writes numbers in its JVM's locale, so the decimal mark may be a comma. */
    private double number(String attribute) {
        try {
            double value =
                    Double.parseDouble(xml.attribute(attribute).orElse("0").replace(',', '.'));
            if (Double.isFinite(value)) {
                return value;
            }
        } catch (NumberFormatException e) {
            // It is refused below.
        }
        throw xml.problem(attribute + " is not a number");
    }
}
