package com.example;

import io.catamount.client.RecordedCall;
import io.catamount.client.Recorder;
import io.catamount.client.Transaction;

/** A timed call, kept in memory as an application's own tests would. {@code Catamount.builder()} sends to a server instead. */
public final class Instrumented {
    private Instrumented() {}

    public static void main(String[] arguments) {
        Recorder recorder = new Recorder();
        try (Transaction payment = recorder.catamount().transaction("URL", "/pay")) {
            payment.status("declined");
        }
        RecordedCall call = recorder.calls().get(0);
        assert call.name().equals("/pay") && call.failed() : call;
    }
}
