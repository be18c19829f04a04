package io.catamount.server.internal.catreports;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.util.Arrays;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;

class CatXmlTest {
    @Test
    void everyCharacterComesBackOrIsReplaced() throws Exception {
        StringBuilder sent = new StringBuilder();
        StringBuilder expected = new StringBuilder();
        for (int c = 0; c <= 0x10100; c++) {
            boolean forbidden = (c < ' ' && c != '\t' && c != '\n' && c != '\r')
                    || (c >= 0xD800 && c <= 0xDFFF)
                    || c == 0xFFFE
                    || c == 0xFFFF;
            sent.appendCodePoint(c).append('x');
            expected.appendCodePoint(forbidden ? 0xFFFD : c).append('x');
        }
        byte[] xml =
                CatXml.page("page", new CatElement().with("id", sent.toString()).text("ip", sent.toString()));

        var root = DocumentBuilderFactory.newDefaultInstance()
                .newDocumentBuilder()
                .parse(new ByteArrayInputStream(xml))
                .getDocumentElement();
        assertThat(Arrays.mismatch(
                        root.getAttribute("id").toCharArray(),
                        expected.toString().toCharArray()))
                .isEqualTo(-1);
        assertThat(Arrays.mismatch(
                        root.getElementsByTagName("ip").item(0).getTextContent().toCharArray(),
                        expected.toString().toCharArray()))
                .isEqualTo(-1);
    }
}
