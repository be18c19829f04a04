package io.catamount.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;

/** A pretend CAT client process, which numbers its trees and writes them as frames. */
public final class Sender {
    private static final DateTimeFormatter TEXT_TIME =
            DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm:ss.SSS", Locale.ROOT);

    private final String domain;
    private final String address;
    private long nextIndex;
    private String lastId = "";
    private String parentId = "";

    public Sender(String domain) {
        this(domain, "10.0.0.1");
    }

    public Sender(String domain, String address) {
        this.domain = domain;
        this.address = address;
    }

    /** The id of the tree written last. */
    public String lastId() {
        return lastId;
    }

    /** The id that the next tree will have, if it starts then. */
    public String nextId(long startMillis) {
        return "%s-%08x-%d-%d".formatted(domain, address.hashCode(), startMillis / 3_600_000, nextIndex);
    }

    /** Its later trees name this one as their parent and their root. */
    public Sender calledBy(String id) {
        parentId = id;
        return this;
    }

    /** A whole NT1 frame. */
    public byte[] binary(Call root) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        out.writeBytes("NT1".getBytes(UTF_8));
        writeStrings(out, header(root));
        writeBinary(out, root);
        return frame(out.toByteArray());
    }

    /** A whole PT1 frame, escaped as the C# client does it. */
    public byte[] text(Call root, ZoneOffset zone) {
        StringBuilder out = new StringBuilder("PT1\t" + String.join("\t", header(root)) + "\n");
        writeText(out, root, zone);
        return frame(out.toString().getBytes(UTF_8));
    }

    /** Puts the length in front. */
    public static byte[] frame(byte[] payload) {
        return ByteBuffer.allocate(4 + payload.length)
                .putInt(payload.length)
                .put(payload)
                .array();
    }

    private String[] header(Call root) {
        lastId = nextId(root.startMillis);
        nextIndex++;
        return new String[] {domain, "host-" + address, address, "main", "1", "worker", lastId, parentId, parentId, ""};
    }

    private static void writeBinary(ByteArrayOutputStream out, Call call) {
        out.write(call.timed ? 't' : 'E');
        writeVarint(out, call.startMillis);
        writeStrings(out, call.type, call.name);
        if (call.timed) {
            call.children.forEach(child -> writeBinary(out, child));
            out.write('T');
        }
        writeStrings(out, call.status, call.data);
        if (call.timed) {
            writeVarint(out, call.micros);
        }
    }

    private static void writeText(StringBuilder out, Call call, ZoneOffset zone) {
        String start = TEXT_TIME.format(Instant.ofEpochMilli(call.startMillis).atOffset(zone));
        if (!call.timed) {
            writeLine(out, "E" + start, call.type, call.name, call.status, call.data);
        } else if (call.children.isEmpty()) {
            writeLine(out, "A" + start, call.type, call.name, call.status, call.micros + "us", call.data);
        } else {
            writeLine(out, "t" + start, call.type, call.name);
            call.children.forEach(child -> writeText(out, child, zone));
            String end = TEXT_TIME.format(
                    Instant.ofEpochMilli(call.startMillis + call.micros / 1_000).atOffset(zone));
            writeLine(out, "T" + end, call.type, call.name, call.status, call.micros + "us", call.data);
        }
    }

    private static void writeLine(StringBuilder out, String... fields) {
        for (String field : fields) {
            out.append(field.replace("\\", "\\\\")
                    .replace("\t", "\\t")
                    .replace("\r", "\\r")
                    .replace("\n", "\\n"));
            out.append('\t');
        }
        out.append('\n');
    }

    public static void writeStrings(ByteArrayOutputStream out, String... strings) {
        for (String string : strings) {
            byte[] utf8 = string.getBytes(UTF_8);
            writeVarint(out, utf8.length);
            out.writeBytes(utf8);
        }
    }

    public static void writeVarint(ByteArrayOutputStream out, long value) {
        long rest = value;
        for (; (rest & ~0x7FL) != 0; rest >>>= 7) {
            out.write((int) (rest & 0x7F) | 0x80);
        }
        out.write((int) rest);
    }
}
