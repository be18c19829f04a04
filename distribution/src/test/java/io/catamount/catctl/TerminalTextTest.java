package io.catamount.catctl;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TerminalTextTest {
    private static final String CONTROL_SEQUENCE_INTRODUCER = Character.toString(0x9b);
    private static final String RIGHT_TO_LEFT_OVERRIDE = Character.toString(0x202e);

    @ParameterizedTest
    @CsvSource({
        "abc,3",
        "订单,4",
        "한글,4",
        "ｶﾅ,2",
        "Ａ,2",
        "e\u0301,1",
        "🚀,2",
        "✅,2",
        "👍🏽,2",
        "🇫🇷,2",
        "👩\u200d💻,2",
        "❤\ufe0f,2"
    })
    void measuresTextInCells(String text, int cells) {
        assertThat(TerminalText.width(text)).isEqualTo(cells);
    }

    @Test
    void cutsVisiblyAndBetweenCharacters() {
        assertThat(TerminalText.cut("abcd", 4)).isEqualTo("abcd");
        assertThat(TerminalText.cut("abcde", 4)).isEqualTo("abc…");
        assertThat(TerminalText.cut("订单服务", 4)).isEqualTo("订…");
        assertThat(TerminalText.cut("👍🏽👍🏽👍🏽", 5)).isEqualTo("👍🏽👍🏽…");
    }

    @Test
    void spellsOutWhatATerminalWouldObey() {
        assertThat(TerminalText.safe("\033[2J\r\n\t$1🚀" + CONTROL_SEQUENCE_INTRODUCER + RIGHT_TO_LEFT_OVERRIDE))
                .isEqualTo("\\u001b[2J\\r\\n\\t$1🚀\\u009b\\u202e");
    }

    @Test
    void safeJsonHasTheSameValue() throws IOException {
        String json = "{\n\"name\": \"订单\177" + CONTROL_SEQUENCE_INTRODUCER + "\"}";
        String safe = TerminalText.safeJson(json);

        assertThat(safe).doesNotContain("\177", CONTROL_SEQUENCE_INTRODUCER);
        assertThat(new ObjectMapper().readTree(safe)).isEqualTo(new ObjectMapper().readTree(json));
    }
}
