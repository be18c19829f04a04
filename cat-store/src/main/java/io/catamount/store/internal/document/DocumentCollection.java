package io.catamount.store.internal.document;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.cfg.EnumFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.datatype.jdk8.Jdk8Module;
import io.catamount.consumer.NewerFormatException;
import io.catamount.consumer.store.Store;
import io.catamount.consumer.store.StoreException;
import java.util.List;

/** One of the store's collections, holding records as JSON. The names of their components are part of the format. */
public final class DocumentCollection<T extends Record> {
    /** Leaves absent values out and writes enums in lower case, as a hand-written file would. */
    public static final ObjectMapper JSON = JsonMapper.builder()
            .addModule(new Jdk8Module())
            .defaultPropertyInclusion(
                    JsonInclude.Value.construct(JsonInclude.Include.NON_ABSENT, JsonInclude.Include.ALWAYS))
            .enable(EnumFeature.WRITE_ENUMS_TO_LOWERCASE)
            .enable(MapperFeature.ACCEPT_CASE_INSENSITIVE_ENUMS)
            .disable(MapperFeature.AUTO_DETECT_IS_GETTERS)
            .build();

    private final Store store;
    private final String collection;
    private final Class<T> type;

    public DocumentCollection(Store store, String collection, Class<T> type) {
        this.store = store;
        this.collection = collection;
        this.type = type;
    }

    /** Notes in this collection the format of a feature's documents, or refuses them if they are newer. */
    public static void claimFormat(Store store, String collection, int format) throws NewerFormatException {
        int found = Integer.parseInt(store.list(collection).getOrDefault("format", "0"));
        if (found > format) {
            throw new NewerFormatException("the store's collection \"" + collection + "\"", found, format);
        }
        if (found == 0) {
            store.put(collection, "format", Integer.toString(format));
        }
    }

    public List<T> all() {
        return store.list(collection).entrySet().stream()
                .map(document -> parse(document.getKey(), document.getValue()))
                .toList();
    }

    public T parse(String key, String json) {
        try {
            return JSON.readValue(json, type);
        } catch (JsonProcessingException e) {
            throw new StoreException("the store's document " + collection + "/" + key + " is damaged", e);
        }
    }

    public void put(String key, T value) {
        store.put(collection, key, JSON.valueToTree(value).toString());
    }

    public void delete(String key) {
        store.delete(collection, key);
    }
}
