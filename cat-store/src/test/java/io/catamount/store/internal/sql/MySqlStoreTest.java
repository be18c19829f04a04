package io.catamount.store.internal.sql;

import io.catamount.store.internal.ServedStoreContract;

class MySqlStoreTest extends ServedStoreContract {
    @Override
    protected String kind() {
        return "mysql";
    }
}
