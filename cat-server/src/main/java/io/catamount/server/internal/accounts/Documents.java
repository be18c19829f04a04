package io.catamount.server.internal.accounts;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.catamount.consumer.store.Store;
import io.catamount.consumer.store.StoreException;
import java.util.List;
import java.util.Map;

/** One of the store's collections, holding records as JSON. The names of their components are part of the format. */
final class Documents<T extends Record> {
    private static final ObjectMapper MAPPER = new ObjectMapper();

    private final Store store;
    private final String collection;
    private final Class<T> type;

    Documents(Store store, String collection, Class<T> type) {
        this.store = store;
        this.collection = collection;
        this.type = type;
    }

    List<T> all() {
        return store.list(collection).entrySet().stream().map(this::parse).toList();
    }

    private T parse(Map.Entry<String, String> document) {
        try {
            return MAPPER.readValue(document.getValue(), type);
        } catch (JsonProcessingException e) {
            throw new StoreException("the store's document " + collection + "/" + document.getKey() + " is damaged", e);
        }
    }

    void put(String key, T value) {
        store.put(collection, key, MAPPER.valueToTree(value).toString());
    }

    void delete(String key) {
        store.delete(collection, key);
    }
}
