package io.catamount.common.mask;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.catamount.common.block.Block;
import io.catamount.common.block.BlockBuilder;
import io.catamount.common.block.RefusalReason;
import io.catamount.common.message.MessageTree;
import io.catamount.common.message.Origin;
import io.catamount.common.message.Span;
import io.catamount.common.message.SpanKind;
import io.catamount.common.schema.SpanDetail;
import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MaskerTest {
    private final Masker masker = Masker.standard(List.of(" id-card", ""), List.of(Pattern.compile("张.")));

    /** What is to be masked stands between angle quotes. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "/login?user=ann&password=«a,b;c»&next=/",
                "access_token=«abc»",
                "X-Api-Key: «k1», next",
                "idCard=«42»",
                "Authorization: «Bearer a.b.c»\nHost: x",
                "authorization:«Basic YQ==»",
                "http.request.header.cookie=[«a=1; b=2»]&x=1",
                "{\"password\":\"«a\\\"b»\",\"n\":1}",
                "{\\\"secret\\\": \\\"«abc»\\\"}",
                "{'token': «123»}",
                "update u set pwd = '«it''s»' where id = 3",
                "create user a identified by '«x»'",
                "jdbc:mysql://root:«p@ss»@db/x",
                "/a;jsessionid=«9F»;b",
                "密码=«秘密»&a=1",
                "名字是«张三»。",
                "paid by «411111111111»1111.",
                "«4111» «1111» «1111» 1111",
                "«3782»-«822463»-«1»0005",
                "card%3D«555555555555»4444",
                "token:«abc» user[password]=«x» pwd=«?9» password=«x{8»",
                "x-auth-token: «Bearer a.b»",
                "where password = ? and token=#{t}",
                "tokens=3&password=",
                "http://host:8080/a@b",
                "4111111111111112",
                "shop-0a000001-4111111111111111",
                "0.4111111111111111",
                "1767225600000",
                "41111111111111110",
                "a4111111111111111"
            })
    void masksSecretsAndNothingElse(String marked) {
        String expected = Pattern.compile("«(.*?)»")
                .matcher(marked)
                .replaceAll(secret -> "*".repeat(secret.group(1).getBytes(UTF_8).length));

        assertThat(masker.mask(marked.replaceAll("[«»]", ""))).isEqualTo(expected);
        assertThat(masker.mask(expected)).isEqualTo(expected);
    }

    @Test
    void aCacheCallKeepsItsName() {
        byte[] name = "token:get".getBytes(UTF_8);

        assertThat(masker.maskName(name, 0, name.length)).isFalse();
    }

    @Test
    void anyTextIsSafeToScanAndNothingOutsideItChanges() {
        String[] pieces = {
            "password",
            "cookie",
            "=",
            ":",
            "://",
            "@",
            "'",
            "\"",
            "\\",
            " ",
            "[",
            "4111",
            "1111",
            "-",
            "张",
            "%",
            "identified by "
        };
        Random random = new Random(3);
        for (int round = 0; round < 20_000; round++) {
            String text = random.ints(random.nextInt(9), 0, pieces.length)
                    .mapToObj(piece -> pieces[piece])
                    .collect(Collectors.joining());
            byte[] framed = ("token=" + text + "tail").getBytes(UTF_8);

            masker.mask(framed, 6, framed.length - 4);

            assertThat(new String(framed, UTF_8)).isEqualTo("token=" + masker.mask(text) + "tail");
        }
    }

    @Test
    void aBlockIsMaskedInEveryTextButItsReadings() {
        Span root = Span.builder(SpanKind.TRANSACTION, "URL", "/a?token=t", 1)
                .status("pwd=p")
                .data("secret=s")
                .child(Span.builder(SpanKind.METRIC, "", "bytes", 1)
                        .data("4111111111111111")
                        .detail(SpanDetail.newBuilder().putTags("apiKey", "k").build())
                        .build())
                .child(Span.builder(SpanKind.EVENT, "Note", "n", 1)
                        .data("password=")
                        .build())
                .build();
        Block block = new BlockBuilder()
                .add(MessageTree.builder(new Origin("shop", "", ""), root).build())
                .refuse(RefusalReason.MALFORMED, "", "", "pwd=x")
                .seal(5, 6);

        Block masked = block.masked(masker);

        Span after = masked.tree(0).root();
        assertThat(List.of(
                        after.name(),
                        after.status(),
                        after.data(),
                        masked.refusals().get(0).example()))
                .containsExactly("/a?token=*", "pwd=*", "secret=*", "pwd=*");
        assertThat(after.children()).extracting(Span::data).containsExactly("4111111111111111", "password=");
        assertThat(after.children().get(0).detail().getTagsMap()).containsEntry("apiKey", "***");
        assertThat(masked.sequence()).isEqualTo(6);
        assertThat(block.masked(Masker.NONE)).isSameAs(block);
    }
}
