package io.catamount.common.block;

import com.google.protobuf.ByteString;
import io.catamount.common.bytes.ByteSource;
import io.catamount.common.internal.AddressCredentials;
import io.catamount.common.internal.Ascii;
import io.catamount.common.internal.CacheCommands;
import io.catamount.common.internal.QuotingDialect;
import io.catamount.common.internal.SqlLiterals;
import io.catamount.common.mask.Masker;
import io.catamount.common.schema.AttributeColumn;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Masks a block's attributes and resources. Each distinct value is looked at once, however many spans have it. */
final class AttributeMasking {
    /** How the keys begin under which SDKs record a statement's bound values. */
    private static final List<String> PARAMETERS = Arrays.asList(
            "db.query.parameter",
            "db.operation.parameter",
            "db.statement.parameter",
            "db.postgresql.values",
            "db.mysql.values",
            "jdbc.params");

    private static final List<String> STATEMENTS = Arrays.asList(
            "db.query.text", "db.statement", "jdbc.query[0]", "sql", "statement", "query", "command", "cmd");

    private static final List<String> ADDRESSES = Arrays.asList(
            "db.connection_string", "server.address", "net.peer.name", "network.peer.address", "net.peer.ip");

    private final Masker masker;

    AttributeMasking(Masker masker) {
        this.masker = masker;
    }

    /** Null if there was nothing to mask. */
    @Nullable
    AttributeColumn mask(AttributeColumn column) {
        byte[] text = column.getValues().toByteArray();
        ValueMasker ofKey = maskerOf(column.getKey().toStringUtf8());
        boolean changed = false;
        for (ByteSource entries = new ByteSource(text); entries.remaining() > 0; ) {
            changed |= ofKey.mask(text, entries.skipSized(), entries.position());
        }
        return changed ? column.toBuilder().setValues(ByteString.copyFrom(text)).build() : null;
    }

    /** Masks a dictionary of resources in place, and says whether that changed it. */
    boolean maskResources(byte[] text) {
        boolean changed = false;
        for (ByteSource entries = new ByteSource(text); entries.remaining() > 0; ) {
            ByteSource resource = new ByteSource(text, entries.skipSized(), entries.position());
            while (resource.remaining() > 0) {
                changed |= maskerOf(resource.readString()).mask(text, resource.skipSized(), resource.position());
            }
        }
        return changed;
    }

    private interface ValueMasker {
        boolean mask(byte[] text, int from, int to);
    }

    private ValueMasker maskerOf(String key) {
        if (masker.isSecretKey(key) || PARAMETERS.stream().anyMatch(key::startsWith)) {
            return Ascii::star;
        }
        if (STATEMENTS.contains(key)) {
            return this::maskStatement;
        }
        return ADDRESSES.contains(key) ? this::maskAddress : masker::mask;
    }

    private boolean maskAddress(byte[] text, int from, int to) {
        boolean options = masker.mask(text, from, to);
        return AddressCredentials.mask(text, from, to) || options;
    }

    /** OTLP's statements come here with their values folded to question marks, in their own dialect. */
    private boolean maskStatement(byte[] text, int from, int to) {
        if (to > from
                && text[to - 1] != '?'
                // SET is a verb of SQL too.
                && !(SqlLiterals.isStatement(text, from, to) && Ascii.indexOf(text, from, to, '=') < to)
                && CacheCommands.writes(text, from, to)) {
            Ascii.star(text, CacheCommands.startOfValues(text, from, to), to);
            masker.mask(text, from, to);
            return true;
        }
        boolean hasValues = Ascii.indexOf(text, from, to, '\'') < to || Ascii.indexOf(text, from, to, '{') < to;
        boolean changed = hasValues && SpanMasking.maskSql(text, from, from, to, QuotingDialect.UNKNOWN);
        return masker.maskOutsideSql(text, from, to) || changed;
    }
}
