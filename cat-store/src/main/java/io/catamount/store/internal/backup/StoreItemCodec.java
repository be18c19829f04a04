package io.catamount.store.internal.backup;

import io.catamount.common.bytes.ByteSink;
import io.catamount.common.bytes.ByteSource;
import io.catamount.common.bytes.MalformedException;
import io.catamount.consumer.store.Lease;
import io.catamount.consumer.store.ReportPart;
import io.catamount.consumer.store.SliceKey;
import io.catamount.store.internal.StoreItem;
import java.util.Arrays;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** An item as a backup has it: a byte for its kind, and then its fields. */
final class StoreItemCodec {
    private static final int LEASE = 1;
    private static final int DOMAIN = 2;
    private static final int DOCUMENT = 3;
    private static final int PART = 4;

    private StoreItemCodec() {}

    static byte[] encode(StoreItem item) {
        ByteSink sink = new ByteSink();
        if (item instanceof StoreItem.OfLease held) {
            sink.writeByte(LEASE);
            sink.writeString(held.lease().name());
            sink.writeVarint(held.lease().fence());
            sink.writeVarint(held.lease().sequence());
            sink.write(held.lease().state(), 0, held.lease().state().length);
        } else if (item instanceof StoreItem.OfDomain domain) {
            sink.writeByte(DOMAIN);
            sink.writeString(domain.name());
            sink.writeLong(domain.lastHourMillis());
        } else if (item instanceof StoreItem.OfDocument document) {
            sink.writeByte(DOCUMENT);
            Stream.of(document.collection(), document.key(), document.value()).forEach(sink::writeString);
        } else if (item instanceof StoreItem.OfPart held) {
            sink.writeByte(PART);
            sink.writeByte(held.merged() ? 1 : 0);
            sink.writeLong(held.part().id());
            sink.writeString(held.part().key().series());
            sink.writeLong(held.part().key().startMillis());
            sink.write(held.part().bytes(), 0, held.part().bytes().length);
        }
        return sink.toByteArray();
    }

    static StoreItem decode(byte[] bytes) {
        ByteSource source = new ByteSource(bytes);
        Supplier<byte[]> rest = () -> Arrays.copyOfRange(bytes, source.position(), bytes.length);
        return switch (source.readByte()) {
            case LEASE ->
                new StoreItem.OfLease(
                        new Lease(source.readString(), source.readVarint(), source.readVarint(), rest.get()));
            case DOMAIN -> new StoreItem.OfDomain(source.readString(), source.readLong());
            case DOCUMENT -> new StoreItem.OfDocument(source.readString(), source.readString(), source.readString());
            case PART -> {
                boolean merged = source.readByte() == 1;
                yield new StoreItem.OfPart(
                        new ReportPart(
                                source.readLong(), SliceKey.of(source.readString(), source.readLong()), rest.get()),
                        merged);
            }
            default -> throw new MalformedException("an item is of no known kind");
        };
    }
}
