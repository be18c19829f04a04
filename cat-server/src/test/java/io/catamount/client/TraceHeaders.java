package io.catamount.client;

/** Lets a test outside this package read trace headers as the client does. */
public final class TraceHeaders {
    private TraceHeaders() {}

    public static void read(String value) {
        var unused = Propagation.extract(name -> value);
    }
}
