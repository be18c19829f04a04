package io.catamount.consumer.internal.log;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdException;
import io.catamount.common.block.Block;
import io.catamount.common.bytes.MalformedException;

/** A block of so many bytes, compressed into a part of an array. */
@SuppressWarnings("ArrayRecordComponent") // Nobody compares or changes the bytes.
public record PackedBlock(int length, byte[] bytes, int from, int to) {
    public static PackedBlock of(Block block) {
        byte[] compressed = Zstd.compress(block.bytes(), 1);
        return new PackedBlock(block.bytes().length, compressed, 0, compressed.length);
    }

    /** Throws {@link MalformedException} if it is damaged. */
    public Block unpack() {
        byte[] plain = new byte[length];
        try {
            Zstd.decompressByteArray(plain, 0, length, bytes, from, to - from);
        } catch (ZstdException e) {
            throw new MalformedException(String.valueOf(e.getMessage()));
        }
        return Block.parse(plain);
    }
}
