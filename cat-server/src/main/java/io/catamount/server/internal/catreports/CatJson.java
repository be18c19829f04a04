package io.catamount.server.internal.catreports;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.core.util.Separators;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;

/** Writes JSON as CAT does it: names in camel case, and every fraction as a string with four decimals. */
final class CatJson {
    private static final ObjectMapper MAPPER = new ObjectMapper();
    private static final Pattern DASH = Pattern.compile("-(.)");
    private static final int PLACES = 4;

    private CatJson() {}

    static byte[] page(CatElement root) {
        Separators separators = Separators.createDefaultInstance()
                .withObjectFieldValueSpacing(Separators.Spacing.AFTER)
                .withObjectEmptySeparator("")
                .withArrayEmptySeparator("");
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (JsonGenerator out = MAPPER.createGenerator(bytes)) {
            out.setPrettyPrinter(
                    new DefaultPrettyPrinter(separators).withArrayIndenter(DefaultIndenter.SYSTEM_LINEFEED_INSTANCE));
            write(root, out);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    /** Maps, lists and plain numbers, on one line. */
    static String compact(Object value) {
        return MAPPER.valueToTree(value).toString();
    }

    private static void write(Object value, JsonGenerator out) throws IOException {
        if (value instanceof CatElement element) {
            out.writeStartObject();
            for (CatElement.Part part : element.parts()) {
                out.writeFieldName(DASH.matcher(part.name())
                        .replaceAll(dash -> dash.group(1).toUpperCase(Locale.ROOT)));
                writePart(part, out);
            }
            out.writeEndObject();
        } else if (value instanceof List<?> list) {
            out.writeStartArray();
            for (Object item : list) {
                write(item, out);
            }
            out.writeEndArray();
        } else if (value instanceof CatElement.Decimal decimal) {
            write(decimal.value(), out);
        } else if (value instanceof Double fraction) {
            out.writeString(new CatElement.Decimal(fraction, PLACES).toString());
        } else {
            out.writeObject(value);
        }
    }

    private static void writePart(CatElement.Part part, JsonGenerator out) throws IOException {
        if (part instanceof CatElement.Attribute attribute) {
            write(attribute.value(), out);
        } else if (part instanceof CatElement.Text text) {
            write(text.value(), out);
        } else if (part instanceof CatElement.Texts texts) {
            write(texts.values(), out);
        } else if (part instanceof CatElement.Child child) {
            write(child.element(), out);
        } else if (part instanceof CatElement.OnlyInJson extra) {
            write(extra.value(), out);
        } else {
            writeKeyed(((CatElement.Children) part).elements(), out);
        }
    }

    /** A key that comes again is numbered, as parsers would keep only one of the two. */
    private static void writeKeyed(List<CatElement> elements, JsonGenerator out) throws IOException {
        Map<String, Integer> seen = new HashMap<>();
        out.writeStartObject();
        for (CatElement element : elements) {
            String key = element.key();
            int times = seen.merge(key, 1, Integer::sum);
            out.writeFieldName(times == 1 ? key : key + "#" + times);
            write(element, out);
        }
        out.writeEndObject();
    }
}
