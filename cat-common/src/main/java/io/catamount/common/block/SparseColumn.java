package io.catamount.common.block;

import com.google.protobuf.ByteString;
import io.catamount.common.bytes.ByteSink;
import io.catamount.common.bytes.ByteSource;

/** A column that only some spans or trees have a value in. Each value follows the step from the place of the last. */
final class SparseColumn {
    final ByteSink bytes = new ByteSink();
    private int lastPlace;
    private int markedPlace;
    private int markedSize;

    /** Where to write the value of the span at this place, which must lie after the last. */
    ByteSink valueOf(int place) {
        bytes.writeVarint(place - lastPlace);
        lastPlace = place;
        return bytes;
    }

    void mark() {
        markedPlace = lastPlace;
        markedSize = bytes.size();
    }

    void fallBack() {
        lastPlace = markedPlace;
        bytes.truncate(markedSize);
    }

    void clear() {
        markedPlace = 0;
        markedSize = 0;
        fallBack();
    }

    /** Must be asked about every span in order, and the value must be read whenever a span has one. */
    static final class Reader {
        final ByteSource values;
        private long nextPlace;
        private boolean stepRead;

        Reader(ByteString column) {
            values = Trees.source(column);
        }

        boolean has(int place) {
            if (!stepRead && values.remaining() > 0) {
                nextPlace += values.readVarint();
                stepRead = true;
            }
            boolean found = stepRead && nextPlace == place;
            stepRead &= !found;
            return found;
        }
    }
}
