package io.catamount.server.internal.store;

class MySqlStoreTest extends ServedStoreContract {
    @Override
    protected String kind() {
        return "mysql";
    }
}
