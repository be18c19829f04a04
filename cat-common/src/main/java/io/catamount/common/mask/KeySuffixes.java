package io.catamount.common.mask;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** The suffixes of secret keys, matched whatever their case, their percent-encoding and the dashes and underscores in them. */
final class KeySuffixes {
    /** By their last byte, so that most texts are ruled out by one look. */
    private final byte[][][] byLastByte = new byte[256][0][];

    /** For each last byte, a bit for the low five bits of each byte that can come before it. They ignore case. */
    private final int[] beforeLast = new int[256];

    KeySuffixes(List<String> words) {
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
        if (to == from) {
            return false;
        }
        int last = lower(byteBefore(text, from, to)) & 0xFF;
        int rest = to - widthBefore(text, from, to);
        if (beforeLast[last] != 0 && (rest == from || (beforeLast[last] & bit(byteBefore(text, from, rest))) != 0)) {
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
        for (int end = to; end > from && left > 0; end -= widthBefore(text, from, end)) {
            byte b = byteBefore(text, from, end);
            if (b != '-' && b != '_' && lower(b) != word[--left]) {
                return false;
            }
        }
        return left == 0;
    }

    private static byte byteBefore(byte[] text, int from, int end) {
        return widthBefore(text, from, end) == 1 ? text[end - 1] : escapeAt(text, end - 3, end);
    }

    private static int widthBefore(byte[] text, int from, int end) {
        return end - from >= 3 && escapeAt(text, end - 3, end) != 0 ? 3 : 1;
    }

    /** The byte that an escape such as {@code %5F} stands for, or zero if none begins here. */
    static byte escapeAt(byte[] text, int at, int to) {
        if (text[at] != '%' || to - at < 3) {
            return 0;
        }
        int high = Character.digit(text[at + 1], 16);
        int low = Character.digit(text[at + 2], 16);
        return high < 0 || low < 0 ? 0 : (byte) (high << 4 | low);
    }

    private static byte lower(byte b) {
        return b >= 'A' && b <= 'Z' ? (byte) (b | 0x20) : b;
    }

    private static int bit(int b) {
        return 1 << (b & 31);
    }
}
