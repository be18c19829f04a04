package io.catamount.analyzers.internal.problem;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class StackTraceTest {
    private static final String FAULT = """
        java.io.IOException: order 17 failed
        \tat shop.Pay.lambda$charge$0(Pay.java:41)
        \tat shop.Pay$1.run(Pay.java:12)
        \tat shop.Pay$$Lambda$14/0x0000000800c03000.run(Unknown Source)
        \tat shop.Pay$$EnhancerBySpringCGLIB$$1a2b3c.charge(<generated>)
        \tat jdk.proxy2.$Proxy7.charge(Unknown Source)
        \tat jdk.internal.reflect.NativeMethodAccessorImpl.invoke0(Native Method)
        \tat shop.S3Store.save(S3Store.java:9) ~[shop-1.4.jar:1.4]
        Caused by: java.net.SocketTimeoutException: after 30 ms
        \t... 2 more
        """;

    @Test
    void givesTheMessageAndTheFirstFrame() {
        StackTrace stack = StackTrace.of(FAULT);

        assertThat(stack.message()).isEqualTo("java.io.IOException: order 17 failed");
        assertThat(stack.firstFrame()).isEqualTo("at shop.Pay.lambda$charge$0(Pay.java:41)");
        assertThat(stack.fingerprint()).matches("[0-9a-f]{16}");
    }

    static Stream<Arguments> sameFault() {
        String frame = "\tat shop.Pay$1.run(Pay.java:12)\n";
        return Stream.of(
                Arguments.of("order 17 failed", "no such cart\nsecond line"),
                Arguments.of("order 17 failed", "bad JSON\n at [Source: (String)\"{ann\"; line: 1, column: 2]"),
                Arguments.of("after 30 ms", "read: timed out"),
                Arguments.of("Pay.java:41", "Pay.java:1041"),
                Arguments.of("charge$0", "charge$12"),
                Arguments.of("Pay$1.", "Pay$3."),
                Arguments.of("$14/0x0000000800c03000", "/0x00007fab2c1d8"),
                Arguments.of("1a2b3c", "ffe09d"),
                Arguments.of("proxy2.$Proxy7", "proxy3.$Proxy118"),
                Arguments.of(
                        "NativeMethodAccessorImpl.invoke0(Native Method)",
                        "GeneratedMethodAccessor9.invoke(Unknown Source)"),
                Arguments.of("shop-1.4.jar:1.4", "shop-2.0-rc1.jar:na"),
                Arguments.of("2 more", "31 more"),
                Arguments.of(frame, frame.repeat(50)),
                Arguments.of("\n", "\r\n"));
    }

    @ParameterizedTest
    @MethodSource("sameFault")
    void whatVariesBetweenRunsAndReleasesLeavesTheFingerprint(String text, String other) {
        assertThat(FAULT).contains(text);
        assertThat(fingerprint(FAULT.replace(text, other))).isEqualTo(fingerprint(FAULT));
    }

    @ParameterizedTest
    @CsvSource({"lambda$charge, lambda$refund", "S3Store, S4Store", "SocketTimeoutException, ConnectException"})
    void anotherPlaceOrCauseChangesIt(String text, String other) {
        assertThat(fingerprint(FAULT.replace(text, other))).isNotEqualTo(fingerprint(FAULT));
    }

    @Test
    void theOrderOfFramesCounts() {
        assertThat(fingerprint("at a.f()\nat b.g()")).isNotEqualTo(fingerprint("at b.g()\nat a.f()"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Error: no %d\n    at pay (/app/pay.js:%<d:7)",
                "System.Exception: no %d\r\n   at Shop.Pay.Run() in C:\\src\\pay.cs:line %<d",
                "no %d\nmain.run()\n\t/app/pay.go:%<d +0x%<x",
                "Traceback (most recent call last):\n  File \"pay.py\", line %d, in run\n    charge()\nValueError: no %<d"
            })
    void otherLanguagesAreReadAlike(String format) {
        StackTrace stack = StackTrace.of(format.formatted(12));

        assertThat(stack.message()).endsWith("no 12");
        assertThat(stack.fingerprint())
                .isEqualTo(fingerprint(format.formatted(345)))
                .isNotEqualTo(fingerprint(format.formatted(12).replace("pay", "cart")));
    }

    @Test
    void textWithNoFrameHasNoFingerprint() {
        assertThat(StackTrace.of("")).isEqualTo(new StackTrace("", "", ""));
        assertThat(StackTrace.of("\nout of stock\nCaused by: x")).isEqualTo(new StackTrace("", "out of stock", ""));
    }

    @Test
    void onlyTheFirstThousandLinesAreRead() {
        String lines = "at a.f()\n".repeat(999);

        assertThat(fingerprint(lines + "at b.g()"))
                .isNotEqualTo(fingerprint(lines))
                .isEqualTo(fingerprint(lines + "at b.g()\nat c.h()"));
    }

    private static String fingerprint(String text) {
        return StackTrace.of(text).fingerprint();
    }
}
