package io.catamount.testkit;

import java.util.ArrayList;
import java.util.List;

/** A transaction or event to send. It shares no code with the server, so that a test checks one against the other. */
public final class Call {
    final boolean timed;
    final String type;
    final String name;
    final long startMillis;
    final long micros;
    final List<Call> children = new ArrayList<>();
    String status = "0";
    String data = "";

    private Call(boolean timed, String type, String name, long startMillis, long micros) {
        this.timed = timed;
        this.type = type;
        this.name = name;
        this.startMillis = startMillis;
        this.micros = micros;
    }

    public static Call transaction(String type, String name, long startMillis, long micros) {
        return new Call(true, type, name, startMillis, micros);
    }

    public static Call event(String type, String name, long millis) {
        return new Call(false, type, name, millis, 0);
    }

    public Call status(String value) {
        status = value;
        return this;
    }

    public Call data(String value) {
        data = value;
        return this;
    }

    public Call with(Call... more) {
        children.addAll(List.of(more));
        return this;
    }
}
