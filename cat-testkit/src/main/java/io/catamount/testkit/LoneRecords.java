package io.catamount.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.util.Arrays;

/** CAT frames with one heartbeat or metric as their whole tree. */
public final class LoneRecords {
    private LoneRecords() {}

    public static byte[] heartbeat(String domain, String host, long millis, String xml) {
        return frame(domain, host, 'H', millis, "Heartbeat", host, "0", xml);
    }

    public static byte[] metric(String domain, long millis, String name, String kind, String data) {
        return frame(domain, "10.0.0.1", 'M', millis, "", name, kind, data);
    }

    private static byte[] frame(String domain, String host, char tag, long millis, String... fields) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        out.writeBytes("NT1".getBytes(UTF_8));
        String id =
                domain + "-0a0000ff-" + millis / 3_600_000 + "-" + Math.floorMod(Arrays.hashCode(fields), 1_000_000);
        Sender.writeStrings(out, domain, host, host, "main", "1", "worker", id, "", "", "");
        out.write(tag);
        Sender.writeVarint(out, millis);
        Sender.writeStrings(out, fields);
        return Sender.frame(out.toByteArray());
    }
}
