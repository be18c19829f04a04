package io.catamount.otlp.internal.metrics;

import io.catamount.common.internal.KeyLength;
import io.catamount.common.message.Span;
import io.catamount.common.message.SpanKind;
import io.catamount.otlp.internal.decode.ExportRequest;
import java.io.StringWriter;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import javax.xml.stream.XMLOutputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamWriter;

/** Gathers what one export says about its process and host into a heartbeat, in the form that every client sends. */
public final class HeartbeatBuilder {
    private static final Pattern COVERED =
            Pattern.compile("(jvm|process|system|runtime|v8js|nodejs|go|dotnet|cpython)\\..*");
    private static final Pattern NOT_IN_XML = Pattern.compile("[\\x00-\\x1F\\uFFFE\\uFFFF]");
    private static final Set<String> GARBAGE_COLLECTION =
            Set.of("jvm.gc.duration", "jvm.gc.pause", "process.runtime.jvm.gc.duration", "v8js.gc.duration");

    private final Map<String, Map<String, Double>> groups = new TreeMap<>();
    private final Map<String, Reading> newest = new LinkedHashMap<>();
    private long nanos;

    private record Reading(String metric, DataPoint point, double millisInUnit) {}

    public static boolean covers(String metric) {
        return COVERED.matcher(metric).matches();
    }

    /** Of a series that has several points, only the newest is a reading. */
    void add(String metric, DataPoint point, double millisInUnit) {
        newest.merge(
                metric + point.tags(),
                new Reading(metric, point, millisInUnit),
                (had, next) -> next.point.nanos() >= had.point.nanos() ? next : had);
    }

    private void addToGroups(String metric, DataPoint point, double millisInUnit) {
        nanos = Math.max(nanos, point.nanos());
        String group = metric.substring(0, metric.indexOf('.'));
        String tags = point.tags().isEmpty() ? "" : point.tags().toString();
        if (point.shape() == DataPoint.Shape.DISTRIBUTION) {
            add(group, metric + ".count" + tags, (double) point.count());
            add(group, metric + ".sum" + tags, point.value());
        } else {
            add(group, metric + tags, point.value());
        }
        if (GARBAGE_COLLECTION.contains(metric)) {
            add(point.cumulative() ? "GC" : "jvm.gc", point.cumulative() ? "all.totalCount" : "jvm.gc.count", (double)
                    point.count());
            add(
                    point.cumulative() ? "GC" : "jvm.gc",
                    point.cumulative() ? "all.totalMillis" : "jvm.gc.time",
                    point.value() * millisInUnit);
        } else {
            addUnderCommonName(metric, point);
        }
    }

    /** Summed over pools and states, as Catamount's own client names them. */
    private void addUnderCommonName(String metric, DataPoint point) {
        // Micrometer spells it without the underscore, and gives -1 for a pool that has no limit.
        if (point.tags().containsValue("non_heap") || point.tags().containsValue("nonheap") || point.value() < 0) {
            return;
        }
        switch (metric) {
            case "jvm.memory.used", "process.runtime.jvm.memory.usage", "v8js.memory.heap.used", "go.memory.used" ->
                add("Heap", "usedBytes", point.value());
            case "jvm.memory.limit", "jvm.memory.max", "process.runtime.jvm.memory.limit", "go.memory.limit" ->
                add("Heap", "maxBytes", point.value());
            case "jvm.thread.count", "jvm.threads.live", "process.runtime.jvm.threads.count" ->
                add("Threads", "live", point.value());
            case "jvm.cpu.recent_utilization", "process.cpu.usage", "process.runtime.jvm.cpu.utilization" ->
                put("System", "processCpuShare", point.value());
            case "jvm.system.cpu.utilization", "system.cpu.usage", "process.runtime.jvm.system.cpu.utilization" ->
                put("System", "cpuShare", point.value());
            case "jvm.system.cpu.load_1m",
                    "process.runtime.jvm.system.cpu.load_1m",
                    "system.cpu.load_average.1m",
                    "system.load.average.1m" -> put("System", "loadAverage", point.value());
            default -> {}
        }
    }

    private void add(String group, String name, double value) {
        if (!Double.isNaN(value)) {
            groups.computeIfAbsent(group, absent -> new TreeMap<>()).merge(KeyLength.shorten(name), value, Double::sum);
        }
    }

    private void put(String group, String name, double value) {
        groups.computeIfAbsent(group, absent -> new TreeMap<>()).put(name, value);
    }

    Optional<Span> build() {
        newest.values().forEach(reading -> addToGroups(reading.metric, reading.point, reading.millisInUnit));
        if (groups.isEmpty()) {
            return Optional.empty();
        }
        StringWriter text = new StringWriter();
        try {
            XMLStreamWriter xml = XMLOutputFactory.newDefaultFactory().createXMLStreamWriter(text);
            xml.writeStartElement("status");
            for (Map.Entry<String, Map<String, Double>> group : groups.entrySet()) {
                xml.writeStartElement("extension");
                xml.writeAttribute("id", group.getKey());
                for (Map.Entry<String, Double> reading : group.getValue().entrySet()) {
                    xml.writeEmptyElement("extensionDetail");
                    xml.writeAttribute(
                            "id", NOT_IN_XML.matcher(reading.getKey()).replaceAll(" "));
                    xml.writeAttribute("value", reading.getValue().toString());
                }
                xml.writeEndElement();
            }
            xml.writeEndDocument();
        } catch (XMLStreamException e) {
            throw new IllegalStateException(e);
        }
        return Optional.of(Span.builder(SpanKind.HEARTBEAT, "Heartbeat", "OpenTelemetry", ExportRequest.millis(nanos))
                .data(text.toString())
                .build());
    }
}
