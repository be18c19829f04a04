package io.catamount.common.mask;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** Words that a text may end in, whatever their case and whatever dashes and underscores part them. */
final class Endings {
    /** By their last byte, so that most texts are ruled out by one look. */
    private final byte[][][] byLastByte = new byte[256][0][];

    /** For each last byte, a bit for the low five bits of each byte that can come before it. They ignore case. */
    private final int[] beforeLast = new int[256];

    Endings(List<String> words) {
        for (String word : words) {
            byte[] bytes =
                    word.trim().toLowerCase(Locale.ROOT).replaceAll("[-_]", "").getBytes(UTF_8);
            if (bytes.length > 0) {
                int last = bytes[bytes.length - 1] & 0xFF;
                beforeLast[last] |= bytes.length == 1 ? -1 : bit(bytes[bytes.length - 2]) | bit('-') | bit('_');
                byLastByte[last] = Arrays.copyOf(byLastByte[last], byLastByte[last].length + 1);
                byLastByte[last][byLastByte[last].length - 1] = bytes;
            }
        }
    }

    boolean end(byte[] text, int from, int to) {
        int last = to > from ? lower(text[to - 1]) & 0xFF : 0;
        if (to - from == 1 || (to > from && (beforeLast[last] & bit(text[to - 2])) != 0)) {
            for (byte[] word : byLastByte[last]) {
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

    private static int bit(int b) {
        return 1 << (b & 31);
    }
}
