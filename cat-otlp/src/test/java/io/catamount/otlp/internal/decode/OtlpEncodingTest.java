package io.catamount.otlp.internal.decode;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.opentelemetry.proto.collector.logs.v1.ExportLogsServiceResponse;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Map;
import org.junit.jupiter.api.Test;

class OtlpEncodingTest {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final String REASON = "a \"line\"\nof 商店";
    private static final PartialSuccess PARTIAL = new PartialSuccess(3, REASON);

    @Test
    void jsonResponsesQuoteTheirText() throws IOException {
        JsonNode partial = JSON.readTree(OtlpEncoding.JSON.encodeResponse(OtlpSignal.LOGS, PARTIAL))
                .path("partialSuccess");
        JsonNode status = JSON.readTree(OtlpEncoding.JSON.encodeStatus(14, REASON));

        assertThat(partial).isEqualTo(JSON.valueToTree(Map.of("rejectedLogRecords", "3", "errorMessage", REASON)));
        assertThat(status).isEqualTo(JSON.valueToTree(Map.of("code", 14, "message", REASON)));
    }

    @Test
    void aGrpcResponseIsOneUncompressedMessage() throws IOException {
        ByteBuffer frame = ByteBuffer.wrap(OtlpEncoding.GRPC.encodeResponse(OtlpSignal.LOGS, PARTIAL));

        assertThat(frame.get()).isZero();
        assertThat(frame.getInt()).isEqualTo(frame.remaining());
        var partial = ExportLogsServiceResponse.parseFrom(frame).getPartialSuccess();
        assertThat(partial.getRejectedLogRecords()).isEqualTo(3);
        assertThat(partial.getErrorMessage()).isEqualTo(REASON);
    }
}
