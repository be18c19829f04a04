package io.catamount.catctl;

import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Text as a terminal shows it. Names and data come from monitored applications, and so from anyone who calls those. */
final class TerminalText {
    /** Controls, line separators, lone surrogates, and the marks that reorder what follows them. */
    private static final Pattern UNSAFE = Pattern.compile(
            "[\\p{Cc}\\p{Zl}\\p{Zp}\\p{Cs}\\x{61C}\\x{200E}\\x{200F}\\x{202A}-\\x{202E}\\x{2066}-\\x{2069}]");

    private static final Pattern GRAPHEME = Pattern.compile("\\X");
    private static final Pattern INVISIBLE = Pattern.compile("[\\p{Mn}\\p{Me}\\p{Cf}]+");

    /** What takes two cells, which the JDK has no property for: East Asian wide characters, then emoji. */
    private static final Pattern WIDE = Pattern.compile(
            "[\\x{1100}-\\x{115F}\\x{2E80}-\\x{303E}\\x{3041}-\\x{4DBF}"
                    + "\\x{4E00}-\\x{A4CF}\\x{A960}-\\x{A97F}\\x{AC00}-\\x{D7A3}\\x{F900}-\\x{FAFF}\\x{FE10}-\\x{FE19}"
                    + "\\x{FE30}-\\x{FE6F}\\x{FF01}-\\x{FF60}\\x{FFE0}-\\x{FFE6}\\x{20000}-\\x{3FFFD}"
                    + "\\x{231A}\\x{231B}\\x{23E9}-\\x{23EC}\\x{23F0}\\x{23F3}\\x{25FD}\\x{25FE}\\x{2614}\\x{2615}"
                    + "\\x{2648}-\\x{2653}\\x{267F}\\x{2693}\\x{26A1}\\x{26AA}\\x{26AB}\\x{26BD}\\x{26BE}\\x{26C4}\\x{26C5}"
                    + "\\x{26CE}\\x{26D4}\\x{26EA}\\x{26F2}\\x{26F3}\\x{26F5}\\x{26FA}\\x{26FD}\\x{2705}\\x{270A}\\x{270B}"
                    + "\\x{2728}\\x{274C}\\x{274E}\\x{2753}-\\x{2755}\\x{2757}\\x{2795}-\\x{2797}\\x{27B0}\\x{27BF}"
                    + "\\x{2B1B}\\x{2B1C}\\x{2B50}\\x{2B55}\\x{FE0F}\\x{1F004}\\x{1F0CF}\\x{1F18E}\\x{1F191}-\\x{1F19A}"
                    + "\\x{1F1E6}-\\x{1F64F}\\x{1F680}-\\x{1F6FF}\\x{1F7E0}-\\x{1F7F0}\\x{1F90C}-\\x{1F9FF}\\x{1FA70}-\\x{1FAFF}]");

    private TerminalText() {}

    /** One line, with all that a terminal might obey spelled out as an escape. */
    static String safe(String text) {
        return UNSAFE.matcher(text)
                .replaceAll(unsafe -> Matcher.quoteReplacement(
                        switch (unsafe.group()) {
                            case "\n" -> "\\n";
                            case "\r" -> "\\r";
                            case "\t" -> "\\t";
                            default -> unicodeEscape(unsafe);
                        }));
    }

    /** The same JSON value. JSON lets some controls stand unescaped in a string; line feeds and tabs are only layout. */
    static String safeJson(String json) {
        return UNSAFE.matcher(json).replaceAll(unsafe -> switch (unsafe.group()) {
            case "\n", "\t" -> unsafe.group();
            case "\r" -> "";
            default -> Matcher.quoteReplacement(unicodeEscape(unsafe));
        });
    }

    /** The cells that safe text takes. */
    static int width(String text) {
        return GRAPHEME.matcher(text).results().mapToInt(TerminalText::cells).sum();
    }

    /** Ends text that is too wide with an ellipsis, never within a character. */
    static String cut(String text, int maxWidth) {
        if (width(text) <= maxWidth) {
            return text;
        }
        Matcher grapheme = GRAPHEME.matcher(text);
        int end = 0;
        for (int used = 0; grapheme.find() && used + cells(grapheme) < maxWidth; used += cells(grapheme)) {
            end = grapheme.end();
        }
        return text.substring(0, end) + "…";
    }

    private static int cells(MatchResult grapheme) {
        if (INVISIBLE.matcher(grapheme.group()).matches()) {
            return 0;
        }
        return WIDE.matcher(grapheme.group()).find() ? 2 : 1;
    }

    private static String unicodeEscape(MatchResult unsafe) {
        return "\\u%04x".formatted(unsafe.group().codePointAt(0));
    }
}
