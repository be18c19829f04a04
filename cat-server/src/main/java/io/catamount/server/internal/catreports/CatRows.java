package io.catamount.server.internal.catreports;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Rows in their order, to be nested as CAT nests them. */
record CatRows(List<CatRow> list) {
    static final CatRows NONE = new CatRows(List.of());

    CatRows where(Predicate<CatRow> wanted) {
        return new CatRows(list.stream().filter(wanted).toList());
    }

    CatRows and(CatRows more) {
        return new CatRows(Stream.concat(list.stream(), more.list.stream()).toList());
    }

    Stream<CatElement> map(Function<CatRow, CatElement> element) {
        return list.stream().map(element);
    }

    Stream<String> keys(String dimension) {
        return list.stream().map(row -> row.key(dimension)).distinct().sorted();
    }

    long sum(String field) {
        return list.stream().mapToLong(row -> row.count(field)).sum();
    }

    /** Looks up the rows that agree with another on these dimensions. */
    Function<CatRow, CatRows> matching(String... dimensions) {
        Function<CatRow, List<String>> key =
                row -> Stream.of(dimensions).map(row::key).toList();
        Map<List<String>, List<CatRow>> groups = list.stream().collect(Collectors.groupingBy(key));
        return row -> new CatRows(groups.getOrDefault(key.apply(row), List.of()));
    }

    /** An element for each value of the dimension, in their order. */
    Stream<CatElement> each(String dimension, BiFunction<String, CatRows, CatElement> element) {
        return each(row -> row.key(dimension), element);
    }

    <K extends Comparable<K>> Stream<CatElement> each(
            Function<CatRow, K> key, BiFunction<K, CatRows, CatElement> element) {
        return list.stream().collect(Collectors.groupingBy(key, TreeMap::new, Collectors.toList())).entrySet().stream()
                .map(group -> element.apply(group.getKey(), new CatRows(group.getValue())));
    }
}
