package io.catamount.server.internal.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A table in RFC 4180's form, safe to open in a spreadsheet. Its columns are all that any line names. */
public final class CsvTable {
    private static final int MAX_COLUMNS = 1_000;
    private static final int MAX_CELLS = 3_000_000;

    /** Without it, Excel reads the file in the system's own code page. */
    private static final String BYTE_ORDER_MARK = "\uFEFF";

    /** Some spreadsheets skip blanks first, and some read the full-width signs too. */
    private static final Pattern FORMULA =
            Pattern.compile("[\\t\\r\\n]|[\\s\\p{Z}\\p{Cc}]*+[-=+@\\uFF0D\\uFF1D\\uFF0B\\uFF20]");

    private final Map<String, Integer> columns = new LinkedHashMap<>();
    private final List<@Nullable Object[]> lines = new ArrayList<>();

    public void addColumns(Map<String, @Nullable Object> line) {
        line.forEach((column, value) -> {
            // An object that is absent from one line has its fields' columns already.
            if (!columns.containsKey(column)
                    && (value != null
                            || columns.keySet().stream().noneMatch(known -> known.startsWith(column + ".")))) {
                columns.put(column, columns.size());
            }
        });
        if (columns.size() > MAX_COLUMNS || (long) columns.size() * lines.size() > MAX_CELLS) {
            throw new ProblemException(
                    400,
                    "A CSV file has at most " + MAX_COLUMNS + " columns and " + MAX_CELLS
                            + " cells. Filter or limit the rows.");
        }
    }

    public void add(Map<String, @Nullable Object> line) {
        addColumns(line);
        lines.add(columns.keySet().stream().map(line::get).toArray());
    }

    /** As a download of this name. */
    public Response toResponse(String name) {
        return Response.of("text/csv; charset=utf-8; header=present", toBytes())
                .withHeader("Content-Disposition", "attachment; filename=\"" + name + ".csv\"");
    }

    private byte[] toBytes() {
        StringBuilder text = new StringBuilder(BYTE_ORDER_MARK);
        write(columns.keySet().toArray(), text);
        lines.forEach(line -> write(line, text));
        return text.toString().getBytes(UTF_8);
    }

    private void write(@Nullable Object[] cells, StringBuilder text) {
        for (int column = 0; column < columns.size(); column++) {
            text.append(column == 0 ? "" : ",").append(cell(column < cells.length ? cells[column] : null));
        }
        text.append("\r\n");
    }

    private static String cell(@Nullable Object value) {
        if (value == null) {
            return "";
        }
        if (value instanceof Double number) {
            return Double.isFinite(number)
                    ? BigDecimal.valueOf(number).stripTrailingZeros().toPlainString()
                    : "";
        }
        if (value instanceof Number || value instanceof Boolean) {
            return value.toString();
        }
        String text = value instanceof String string ? string : ApiJson.text(value);
        String inert = FORMULA.matcher(text).lookingAt() ? "'" + text : text;
        // Where lists are written with semicolons or tabs, a spreadsheet starts a new cell at those too.
        return inert.chars().anyMatch(c -> ",\"\r\n;\t".indexOf(c) >= 0)
                ? '"' + inert.replace("\"", "\"\"") + '"'
                : inert;
    }
}
