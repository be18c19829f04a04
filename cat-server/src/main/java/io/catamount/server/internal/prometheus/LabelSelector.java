package io.catamount.server.internal.prometheus;

import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import io.catamount.consumer.report.BadQueryException;
import io.catamount.server.internal.prometheus.schema.Matcher;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.stream.Collectors;

/** A query's matchers. As in PromQL, a label that a series lacks is empty, and a regular expression must match the whole value. */
final class LabelSelector {
    private static final int MAX_MATCHERS = 100;
    private static final int MAX_REGEX_SIZE = 100_000;
    private static final String SPECIAL = "\\.+*?()|[]{}^$";

    /** A counted repetition, with the end of a group or of a quotation if it follows one. */
    private static final java.util.regex.Pattern REPETITION =
            java.util.regex.Pattern.compile("([)E]?)\\{(?:\\d{1,4},)?(\\d{1,4}),?}");

    private static final Pattern IGNORES_CASE = Pattern.compile("\\(\\?[imsU]*i");

    /**
     * RE2/J never finishes folding the case of U+1C80 to U+1C88, which are newer than its tables. This finds them, a range that may
     * span them, and the escape that could spell either.
     */
    private static final Pattern MAY_NOT_FOLD =
            Pattern.compile("(?s)[\\x{1C80}-\\x{1C88}]|\\[.*[\\x00-\\x{1C7F}]-\\\\?[^\\x00-\\x{1C7F}]|\\\\x\\{");

    private final List<Matcher> matchers;
    private final Map<String, Predicate<String>> byLabel;

    LabelSelector(List<Matcher> matchers) {
        if (matchers.size() > MAX_MATCHERS) {
            throw new BadQueryException("a query has at most " + MAX_MATCHERS + " matchers");
        }
        double size = matchers.stream()
                .filter(matcher -> matcher.getType() == Matcher.Type.RE || matcher.getType() == Matcher.Type.NRE)
                .mapToDouble(matcher -> expandedSize(matcher.getValue()))
                .sum();
        if (size > MAX_REGEX_SIZE) {
            throw new BadQueryException("the regular expressions may come to over " + MAX_REGEX_SIZE
                    + " characters with their repetitions written out");
        }
        this.matchers = matchers;
        byLabel = matchers.stream().collect(Collectors.toMap(Matcher::getName, LabelSelector::compile, Predicate::and));
    }

    /** The labels that have a matcher. */
    Set<String> labels() {
        return byLabel.keySet();
    }

    boolean accepts(String label, String value) {
        Predicate<String> matcher = byLabel.get(label);
        return matcher == null || matcher.test(value);
    }

    /** Whether each of these labels is accepted, whatever a series' others may be. */
    boolean accepts(Map<String, String> labels) {
        return labels.entrySet().stream().allMatch(label -> accepts(label.getKey(), label.getValue()));
    }

    /** The one value that the label can have, if a matcher says so. */
    Optional<String> required(String label) {
        return matchers.stream()
                .filter(matcher -> matcher.getType() == Matcher.Type.EQ
                        && matcher.getName().equals(label))
                .map(Matcher::getValue)
                .findFirst();
    }

    private static Predicate<String> compile(Matcher matcher) {
        return switch (matcher.getType()) {
            case EQ -> matcher.getValue()::equals;
            case NEQ -> Predicate.not(matcher.getValue()::equals);
            case RE -> regex(matcher);
            case NRE -> regex(matcher).negate();
            case UNRECOGNIZED ->
                throw new BadQueryException("there is no matcher of the type " + matcher.getTypeValue());
        };
    }

    /** RE2/J takes time in proportion to the text, but recurses as deeply as the expression nests. */
    private static Predicate<String> regex(Matcher matcher) {
        Optional<Set<String>> literals = literalsOf(matcher.getValue());
        if (literals.isPresent()) {
            return literals.get()::contains;
        }
        if (IGNORES_CASE.matcher(matcher.getValue()).find()
                && MAY_NOT_FOLD.matcher(matcher.getValue()).find()) {
            throw badRegex(
                    matcher,
                    "cannot ignore case with \\x{…}, or with the letters U+1C80 to U+1C88 alone or in a range");
        }
        Pattern pattern;
        try {
            pattern = Pattern.compile(matcher.getValue(), Pattern.DOTALL);
        } catch (PatternSyntaxException e) {
            throw badRegex(matcher, "has an error: " + e.getDescription());
        } catch (StackOverflowError e) {
            throw badRegex(matcher, "nests too deeply");
        }
        return value -> {
            try {
                return pattern.matches(value);
            } catch (StackOverflowError e) {
                throw badRegex(matcher, "nests too deeply");
            }
        };
    }

    /** The values of a plain list such as {@code (a|b\.c)}. Grafana sends a variable so, with more values than RE2/J has stack for. */
    private static Optional<Set<String>> literalsOf(String regex) {
        String list = regex.startsWith("(") && regex.endsWith(")") ? regex.substring(1, regex.length() - 1) : regex;
        Set<String> values = new HashSet<>();
        StringBuilder value = new StringBuilder();
        for (int i = 0; i < list.length(); i++) {
            char next = list.charAt(i);
            if (next == '|') {
                values.add(value.toString());
                value.setLength(0);
            } else if (SPECIAL.indexOf(next) < 0) {
                value.append(next);
            } else if (next == '\\' && i + 1 < list.length() && (SPECIAL + "/-").indexOf(list.charAt(i + 1)) >= 0) {
                value.append(list.charAt(++i));
            } else {
                return Optional.empty();
            }
        }
        values.add(value.toString());
        return Optional.of(values);
    }

    private static BadQueryException badRegex(Matcher matcher, String complaint) {
        return new BadQueryException("the regular expression for \"" + matcher.getName() + "\" " + complaint);
    }

    /** An upper bound. RE2/J writes repetitions out with no limit of its own, and those of nested groups multiply. */
    private static double expandedSize(String regex) {
        double ofGroups = 1;
        double ofOthers = 1;
        for (MatchResult repetition : REPETITION.matcher(regex).results().toList()) {
            int times = Math.max(1, Integer.parseInt(repetition.group(2)));
            if (repetition.group(1).isEmpty()) {
                ofOthers = Math.max(ofOthers, times);
            } else {
                ofGroups *= times;
            }
        }
        return regex.length() * ofGroups * ofOthers;
    }
}
