package io.catamount.store.internal;

import io.catamount.consumer.store.MemoryStore;

class MemoryStoreTest extends StoreContract<MemoryStore> {
    @Override
    protected MemoryStore open() {
        return new MemoryStore();
    }
}
