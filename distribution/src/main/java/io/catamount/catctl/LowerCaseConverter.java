package io.catamount.catctl;

import java.util.Locale;
import picocli.CommandLine.ITypeConverter;

/** Converts an option whose value is one of the API's words, which are all in lower case. */
final class LowerCaseConverter implements ITypeConverter<String> {
    @Override
    public String convert(String word) {
        return word.strip().toLowerCase(Locale.ROOT);
    }
}
