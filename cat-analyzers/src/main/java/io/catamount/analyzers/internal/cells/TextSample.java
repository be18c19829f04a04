package io.catamount.analyzers.internal.cells;

import io.catamount.common.bytes.ByteSink;
import io.catamount.common.bytes.ByteSource;
import org.jspecify.annotations.Nullable;

/** The text that scored highest. Ties go to the greater text, so that the winner does not depend on the order of offers. */
public final class TextSample {
    private static final int MAX_CHARS = 300;

    private long score = Long.MIN_VALUE;
    private String text = "";

    /** Empty text is no sample, and long text is cut. */
    public void offer(long newScore, String whole) {
        if (newScore < score || whole.isEmpty()) {
            return;
        }
        String offered =
                whole.length() <= MAX_CHARS ? whole : whole.substring(0, whole.offsetByCodePoints(MAX_CHARS, -1)) + "…";
        keepIfBetter(newScore, offered);
    }

    public void merge(TextSample other) {
        keepIfBetter(other.score, other.text);
    }

    private void keepIfBetter(long newScore, String newText) {
        if (newScore > score || (newScore == score && newText.compareTo(text) > 0)) {
            score = newScore;
            text = newText;
        }
    }

    public @Nullable String text() {
        return text.isEmpty() ? null : text;
    }

    public void writeTo(ByteSink sink) {
        sink.writeString(text);
        if (!text.isEmpty()) {
            sink.writeVarint(score);
        }
    }

    public void readFrom(ByteSource source) {
        text = source.readString();
        score = text.isEmpty() ? Long.MIN_VALUE : source.readVarint();
    }
}
