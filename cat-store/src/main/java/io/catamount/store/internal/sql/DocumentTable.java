package io.catamount.store.internal.sql;

import static io.catamount.store.internal.sql.TextColumns.bytes;
import static io.catamount.store.internal.sql.TextColumns.hash;
import static io.catamount.store.internal.sql.TextColumns.text;

import io.catamount.consumer.store.Document;
import io.catamount.store.internal.StoreItem;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;

/** The statements on {@code cat_document}. */
record DocumentTable(SqlSession sql) {
    boolean holds(Document expected) throws SQLException {
        return get(expected.collection(), expected.key()).equals(Optional.ofNullable(expected.value()));
    }

    Optional<String> get(String collection, String key) throws SQLException {
        List<String> found = new ArrayList<>();
        sql.query(
                row -> found.add(text(row, 1)),
                "SELECT content FROM cat_document WHERE collection_id = ? AND name_id = ?",
                hash(collection),
                hash(key));
        return found.stream().findFirst();
    }

    void write(Document document) throws SQLException {
        byte[] collectionId = hash(document.collection());
        byte[] nameId = hash(document.key());
        sql.update("DELETE FROM cat_document WHERE collection_id = ? AND name_id = ?", collectionId, nameId);
        String value = document.value();
        if (value != null) {
            sql.update(
                    "INSERT INTO cat_document VALUES (?, ?, ?, ?, ?)",
                    collectionId,
                    nameId,
                    bytes(document.collection()),
                    bytes(document.key()),
                    bytes(value));
        }
    }

    Map<String, String> list(String collection) throws SQLException {
        Map<String, String> documents = new TreeMap<>();
        sql.query(
                row -> documents.put(text(row, 1), text(row, 2)),
                "SELECT name, content FROM cat_document WHERE collection_id = ?",
                hash(collection));
        return documents;
    }

    void export(Consumer<StoreItem> visitor) throws SQLException {
        sql.query(
                row -> visitor.accept(new StoreItem.OfDocument(text(row, 1), text(row, 2), text(row, 3))),
                "SELECT collection_name, name, content FROM cat_document");
    }
}
