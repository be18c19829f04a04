package io.catamount.catctl;

import java.util.ArrayList;
import java.util.List;

/** Aligned columns. It makes every cell safe for a terminal. */
final class TextTable {
    enum Style {
        /** To the left, and cut if long. */
        LABEL,
        /** To the left, and whole, since it is there to be copied or read. */
        WHOLE,
        NUMBER
    }

    private static final int MAX_LABEL_WIDTH = 60;
    private static final String GAP = "  ";

    private final List<Style> styles;
    private final int[] widths;
    private final List<List<String>> rows = new ArrayList<>();

    TextTable(List<Style> styles) {
        this.styles = List.copyOf(styles);
        this.widths = new int[styles.size()];
    }

    void add(List<String> cells) {
        List<String> row = new ArrayList<>();
        for (int column = 0; column < widths.length; column++) {
            String safe = TerminalText.safe(cells.get(column));
            String shown = styles.get(column) == Style.LABEL ? TerminalText.cut(safe, MAX_LABEL_WIDTH) : safe;
            widths[column] = Math.max(widths[column], TerminalText.width(shown));
            row.add(shown);
        }
        rows.add(row);
    }

    List<String> lines() {
        return rows.stream().map(this::line).toList();
    }

    private String line(List<String> row) {
        StringBuilder line = new StringBuilder();
        for (int column = 0; column < widths.length; column++) {
            String cell = row.get(column);
            String padding = " ".repeat(widths[column] - TerminalText.width(cell));
            line.append(styles.get(column) == Style.NUMBER ? padding + cell : cell + padding)
                    .append(GAP);
        }
        return line.toString().stripTrailing();
    }
}
