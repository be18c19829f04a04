package io.catamount.consumer.internal.log.partition;

import io.catamount.common.bytes.ByteSink;
import io.catamount.common.bytes.ByteSource;
import io.catamount.common.bytes.MalformedException;
import io.catamount.consumer.NewerFormatException;
import io.catamount.consumer.internal.log.PackedBlock;

/**
 * A block as it travels through Kafka. Fixed-size numbers are big-endian; the others are varints.
 *
 * <pre>
 * value = "CATKAFKA" version sender(8) serial receivedMillis blockLength zstd(block)
 * </pre>
 *
 * @param sender one run of one server, which numbers what it sends to each partition, and so may safely send it again
 */
public record KafkaEnvelope(long sender, long serial, long receivedMillis, PackedBlock packed) {
    private static final long MAGIC = 0x4341544B41464B41L;
    private static final int VERSION = 1;

    public byte[] toBytes() {
        ByteSink sink = new ByteSink();
        sink.writeLong(MAGIC);
        sink.writeVarint(VERSION);
        sink.writeLong(sender);
        sink.writeVarint(serial);
        sink.writeVarint(receivedMillis);
        sink.writeVarint(packed.length());
        sink.write(packed.bytes(), packed.from(), packed.to());
        return sink.toByteArray();
    }

    /** Throws {@link MalformedException} for what no server wrote. */
    static KafkaEnvelope parse(byte[] value) throws NewerFormatException {
        ByteSource source = new ByteSource(value);
        if (source.readLong() != MAGIC) {
            throw new MalformedException("it is not one of Catamount's");
        }
        long version = source.readVarint();
        if (version > VERSION) {
            throw new NewerFormatException("a record in Kafka", version, VERSION);
        }
        return new KafkaEnvelope(
                source.readLong(),
                source.readVarint(),
                source.readVarint(),
                new PackedBlock(source.readBelow(Integer.MAX_VALUE), value, source.position(), value.length));
    }
}
