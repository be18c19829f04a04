package io.catamount.server.internal.catreports;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A node of one of CAT's documents, which {@link CatXml} and {@link CatJson} each write in their own way. */
final class CatElement {
    /** A part of an element. JSON has it under its name. */
    sealed interface Part {
        String name();
    }

    record Attribute(String name, Object value) implements Part {}

    /** An element with nothing but text. */
    record Text(String name, String value) implements Part {}

    record Child(String name, CatElement element) implements Part {}

    /** One {@code tag} after another in XML, and an array in JSON. */
    record Texts(String name, String tag, List<String> values) implements Part {}

    /** One {@code tag} after another in XML. In JSON, an object with each under its key. */
    record Children(String name, String tag, List<CatElement> elements, boolean wrapped) implements Part {}

    record OnlyInJson(String name, Object value) implements Part {}

    /** A figure that XML gives to so many decimals. */
    record Decimal(double value, int places) {
        @Override
        public String toString() {
            return Double.isFinite(value)
                    ? new BigDecimal(value)
                            .setScale(places, RoundingMode.HALF_EVEN)
                            .toPlainString()
                    : Double.toString(value);
        }
    }

    private final List<Part> parts = new ArrayList<>();
    private @Nullable String key;

    /** Leaves out what is null. */
    CatElement with(String name, @Nullable Object value) {
        return value == null ? this : add(new Attribute(name, value));
    }

    CatElement with(String name, double value, int places) {
        return with(name, new Decimal(value, places));
    }

    /** For the counters that CAT has and we do not keep. Zero is what CAT writes before it has counted any. */
    CatElement withZeros(String... names) {
        Stream.of(names).forEach(name -> with(name, 0));
        return this;
    }

    /** Leaves out what is null. */
    CatElement text(String name, @Nullable String value) {
        return value == null ? this : add(new Text(name, value));
    }

    CatElement child(String name, CatElement element) {
        return add(new Child(name, element));
    }

    CatElement texts(String name, String tag, Stream<String> values) {
        return add(new Texts(name, tag, values.toList()));
    }

    CatElement children(String name, String tag, Stream<CatElement> elements) {
        return add(new Children(name, tag, elements.toList(), false));
    }

    /** Children that XML, too, has inside an element of this name. */
    CatElement wrapped(String name, String tag, Stream<CatElement> elements) {
        return add(new Children(name, tag, elements.toList(), true));
    }

    CatElement keyedBy(String value) {
        key = value;
        return this;
    }

    /** By default the first attribute. */
    String key() {
        return key != null ? key : ((Attribute) parts.get(0)).value().toString();
    }

    /** The value may be an element, or a list of them. */
    CatElement onlyInJson(String name, Object value) {
        return add(new OnlyInJson(name, value));
    }

    List<Part> parts() {
        return parts;
    }

    private CatElement add(Part part) {
        parts.add(part);
        return this;
    }
}
