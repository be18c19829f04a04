package io.catamount.server.internal.catpages;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Rows in their order, to be nested as CAT nests them. */
record Rows(List<Row> list) {
    static final Rows NONE = new Rows(List.of());

    Rows where(Predicate<Row> wanted) {
        return new Rows(list.stream().filter(wanted).toList());
    }

    Rows and(Rows more) {
        return new Rows(Stream.concat(list.stream(), more.list.stream()).toList());
    }

    Stream<Element> map(Function<Row, Element> element) {
        return list.stream().map(element);
    }

    Stream<String> keys(String dimension) {
        return list.stream().map(row -> row.key(dimension)).distinct().sorted();
    }

    long sum(String field) {
        return list.stream().mapToLong(row -> row.count(field)).sum();
    }

    /** Looks up the rows that agree with another on these dimensions. */
    Function<Row, Rows> matching(String... dimensions) {
        Function<Row, List<String>> key =
                row -> Stream.of(dimensions).map(row::key).toList();
        Map<List<String>, List<Row>> groups = list.stream().collect(Collectors.groupingBy(key));
        return row -> new Rows(groups.getOrDefault(key.apply(row), List.of()));
    }

    /** An element for each value of the dimension, in their order. */
    Stream<Element> each(String dimension, BiFunction<String, Rows, Element> element) {
        return each(row -> row.key(dimension), element);
    }

    <K extends Comparable<K>> Stream<Element> each(Function<Row, K> key, BiFunction<K, Rows, Element> element) {
        return list.stream().collect(Collectors.groupingBy(key, TreeMap::new, Collectors.toList())).entrySet().stream()
                .map(group -> element.apply(group.getKey(), new Rows(group.getValue())));
    }
}
