package io.catamount.consumer.internal.log;

import com.github.luben.zstd.ZstdException;
import io.catamount.common.block.Block;
import io.catamount.common.bytes.MalformedException;
import io.catamount.consumer.internal.zstd.PooledZstd;

/** A block of so many bytes, compressed into a part of an array. */
@SuppressWarnings("ArrayRecordComponent") // Nobody compares or changes the bytes.
public record PackedBlock(int length, byte[] bytes, int from, int to) {
    public static PackedBlock of(Block block) {
        byte[] compressed = PooledZstd.compress(block.bytes(), block.bytes().length, 0);
        return new PackedBlock(block.bytes().length, compressed, 0, compressed.length);
    }

    /** Throws {@link MalformedException} if it is damaged. */
    public Block unpack() {
        byte[] plain = new byte[length];
        try {
            PooledZstd.decompress(bytes, from, to - from, plain);
        } catch (ZstdException e) {
            throw new MalformedException(String.valueOf(e.getMessage()));
        }
        return Block.parse(plain);
    }
}
