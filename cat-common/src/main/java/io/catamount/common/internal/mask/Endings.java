package io.catamount.common.internal.mask;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** Words that a text may end in, whatever their case and whatever dashes and underscores part them. */
final class Endings {
    /** By their last byte, so that most texts are ruled out by one look. */
    private final byte[][][] byLastByte = new byte[256][0][];

    Endings(List<String> words) {
        for (String word : words) {
            byte[] bytes =
                    word.trim().toLowerCase(Locale.ROOT).replaceAll("[-_]", "").getBytes(UTF_8);
            if (bytes.length > 0) {
                int last = bytes[bytes.length - 1] & 0xFF;
                byLastByte[last] = Arrays.copyOf(byLastByte[last], byLastByte[last].length + 1);
                byLastByte[last][byLastByte[last].length - 1] = bytes;
            }
        }
    }

    boolean end(byte[] text, int from, int to) {
        if (to > from) {
            for (byte[] word : byLastByte[lower(text[to - 1]) & 0xFF]) {
                if (endsIn(text, from, to, word)) {
                    return true;
                }
            }
        }
        return false;
    }

    private static boolean endsIn(byte[] text, int from, int to, byte[] word) {
        int left = word.length;
        for (int at = to - 1; at >= from && left > 0; at--) {
            if (text[at] != '-' && text[at] != '_' && lower(text[at]) != word[--left]) {
                return false;
            }
        }
        return left == 0;
    }

    private static byte lower(byte b) {
        return b >= 'A' && b <= 'Z' ? (byte) (b | 0x20) : b;
    }
}
