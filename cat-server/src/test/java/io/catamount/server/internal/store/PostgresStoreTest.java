package io.catamount.server.internal.store;

class PostgresStoreTest extends ServedStoreContract {
    @Override
    protected String kind() {
        return "postgresql";
    }
}
