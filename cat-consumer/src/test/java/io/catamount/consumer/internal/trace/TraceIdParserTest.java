package io.catamount.consumer.internal.trace;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TraceIdParserTest {
    private static final String ID = "4bf92f3577b34da6a3ce929d0e0e4736";

    @ParameterizedTest
    @ValueSource(
            strings = {
                "4BF92F3577B34DA6A3CE929D0E0E4736",
                "0x" + ID,
                "trace_id=" + ID,
                "\"traceId\": \"" + ID + "\",",
                "00-" + ID + "-00f067aa0ba902b7-01",
                "[" + ID + "-00f067aa0ba902b7]",
                "[shop," + ID + ",00f067aa0ba902b7]",
                "[shop," + ID + ",00f067aa0ba902b7,true]",
                "b3: " + ID + "-00f067aa0ba902b7-1",
                "uber-trace-id: " + ID + ":f067aa0ba902b7:0:1",
                "Root=1-4bf92f35-77b34da6a3ce929d0e0e4736;Parent=00f067aa0ba902b7;Sampled=1",
                "1-4bf92f35-77b34da6a3ce929d0e0e4736",
                "4bf92f35-77b3-4da6-a3ce-929d0e0e4736"
            })
    void anIdIsReadInEachFormThatLogsPrint(String pasted) {
        assertThat(TraceIdParser.idIn(pasted)).contains(ID);
    }

    @Test
    void aShortIdIsPaddedAndOtherTextIsNone() {
        assertThat(TraceIdParser.idIn("a3ce929d0e0e4736")).contains("0000000000000000a3ce929d0e0e4736");
        assertThat(TraceIdParser.idIn("shop-0a000001-499507-12")).contains("shop-0a000001-499507-12");
        assertThat(TraceIdParser.idIn("connection refused")).isEmpty();
    }
}
