package io.catamount.server.internal.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import io.catamount.server.internal.web.openapi.Param;
import java.io.UncheckedIOException;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Keeps one person's save from erasing another's. Changes come one at a time, so none slips in after the check. */
public final class RevisionCheck {
    public static final Param REVISION = Param.text(
            "revision", "The revision that was seen. If there is a newer one, the answer is 409 and nothing changes.");

    private static final ObjectMapper SORTED =
            new ObjectMapper().enable(SerializationFeature.ORDER_MAP_ENTRIES_BY_KEYS);

    private RevisionCheck() {}

    /** A hash of the document's JSON, the same on every server. Viewers see it, so leave secrets out. */
    public static String of(Object document) {
        try {
            return UUID.nameUUIDFromBytes(SORTED.writeValueAsString(document).getBytes(UTF_8))
                    .toString()
                    .replace("-", "");
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    /**
     * Refuses the change if it gives a {@code ?revision=} other than the current one.
     *
     * @param current null if there is no such document
     */
    public static void check(ApiRequest request, @Nullable Object current) {
        request.parameters().take(REVISION).ifPresent(given -> {
            if (current == null) {
                throw ProblemException.conflict("Somebody else has deleted this meanwhile.");
            }
            if (!given.equals(current.toString())) {
                throw ProblemException.conflict("Somebody else has changed this meanwhile. Load it again.");
            }
        });
    }
}
