package io.catamount.store.internal.sql;

import io.catamount.store.internal.ServedStoreContract;

class PostgresStoreTest extends ServedStoreContract {
    @Override
    protected String kind() {
        return "postgresql";
    }
}
