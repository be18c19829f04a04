package io.catamount.common.block;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.ByteString;
import com.google.protobuf.UnsafeByteOperations;
import io.catamount.common.bytes.ByteSink;
import io.catamount.common.bytes.ByteSource;
import io.catamount.common.internal.AddressCredentials;
import io.catamount.common.mask.Masker;
import io.catamount.common.message.Tags;
import io.catamount.common.schema.AttributeColumn;
import io.catamount.common.schema.BlockRecord;
import io.catamount.common.schema.RefusalRecord;
import io.catamount.common.schema.SpanDetail;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Runs a {@link Masker} over all of one block's text that people or their requests wrote, without decoding its spans. */
final class BlockMasking {
    private static final List<String> ADDRESS_TAGS = Arrays.asList(Tags.HOST, Tags.DATABASE, Tags.PEER);

    /** A group, an id and a name. Nothing reads what an entry has after those. */
    private static final int THREAD_FIELDS = 3;

    private final Masker masker;
    private final BlockRecord record;
    private final BlockRecord.Builder masked;
    private boolean changed;

    BlockMasking(Masker masker, BlockRecord record) {
        this.masker = masker;
        this.record = record;
        this.masked = record.toBuilder();
    }

    /** Null if there was nothing to mask. */
    @Nullable
    BlockRecord apply(Supplier<Spans> decoded) {
        if (masker == Masker.NONE) {
            return null;
        }
        SpanMasking spans = new SpanMasking(masker, record, decoded);
        keep(spans.labelsChanged, spans.labels, masked::setLabels);
        keep(spans.dataChanged, spans.data, masked::setSpanData);
        maskStatuses();
        maskThreadNames();
        record.getSpanDetailsMap()
                .forEach((place, detail) -> maskTags(detail, tagged -> masked.putSpanDetails(place, tagged)));
        maskSharedDetails();
        maskAttributes();
        for (int i = 0; i < record.getRefusalsCount(); i++) {
            RefusalRecord refusal = record.getRefusals(i);
            String example = masker.mask(refusal.getExample());
            changed |= !example.equals(refusal.getExample());
            masked.setRefusals(i, refusal.toBuilder().setExample(example));
        }
        return changed ? masked.build() : null;
    }

    /** Some libraries name a thread for the URL that it is fetching. */
    private void maskThreadNames() {
        byte[] text = record.getThreads().toByteArray();
        boolean found = false;
        for (ByteSource entries = new ByteSource(text); entries.remaining() > 0; ) {
            ByteSource thread = new ByteSource(text, entries.skipSized(), entries.position());
            for (int field = 0; field < THREAD_FIELDS; field++) {
                found |= masker.maskName(text, thread.skipSized(), thread.position());
            }
        }
        keep(found, text, masked::setThreads);
    }

    private void maskAttributes() {
        AttributeMasking attributes = new AttributeMasking(masker);
        for (int key = 0; key < record.getAttributesCount(); key++) {
            AttributeColumn column = attributes.mask(record.getAttributes(key));
            if (column != null) {
                changed = true;
                masked.setAttributes(key, column);
            }
        }
        byte[] resources = record.getResources().toByteArray();
        keep(attributes.maskResources(resources), resources, masked::setResources);
    }

    private void maskStatuses() {
        byte[] text = record.getStatuses().toByteArray();
        boolean found = false;
        for (ByteSource entries = new ByteSource(text); entries.remaining() > 0; ) {
            found |= masker.mask(text, entries.skipSized(), entries.position());
        }
        keep(found, text, masked::setStatuses);
    }

    private void maskSharedDetails() {
        DictionaryEntries<SpanDetail> shared = DictionaryEntries.ofDetails(record.getSharedDetails());
        ByteSink entries = new ByteSink();
        for (int i = 0; i < shared.size(); i++) {
            SpanDetail[] detail = {shared.get(i)};
            maskTags(detail[0], tagged -> detail[0] = tagged);
            byte[] serialized = detail[0].toByteArray();
            entries.writeSized(serialized, 0, serialized.length);
        }
        masked.setSharedDetails(ByteString.copyFrom(entries.array(), 0, entries.size()));
    }

    private void maskTags(SpanDetail detail, Consumer<SpanDetail> ifChanged) {
        SpanDetail.Builder tagged = null;
        for (Map.Entry<String, String> tag : detail.getTagsMap().entrySet()) {
            String value = masker.maskValue(tag.getKey(), tag.getValue());
            if (value.indexOf('@') >= 0 && ADDRESS_TAGS.contains(tag.getKey())) {
                byte[] address = value.getBytes(UTF_8);
                value = AddressCredentials.mask(address, 0, address.length) ? new String(address, UTF_8) : value;
            }
            if (!value.equals(tag.getValue())) {
                tagged = (tagged == null ? detail.toBuilder() : tagged).putTags(tag.getKey(), value);
            }
        }
        if (tagged != null) {
            changed = true;
            ifChanged.accept(tagged.build());
        }
    }

    private void keep(boolean found, byte[] text, Consumer<ByteString> column) {
        if (found) {
            changed = true;
            column.accept(UnsafeByteOperations.unsafeWrap(text));
        }
    }
}
