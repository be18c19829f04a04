package io.catamount.store.internal.sql;

import io.catamount.store.internal.ServedStoreContract;
import org.junit.jupiter.api.Tag;

@Tag("slow")
class MySqlStoreTest extends ServedStoreContract {
    @Override
    protected String kind() {
        return "mysql";
    }
}
