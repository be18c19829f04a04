CREATE TABLE cat_lock (id INTEGER PRIMARY KEY);
INSERT INTO cat_lock VALUES (1);
CREATE TABLE cat_lease (name BLOB PRIMARY KEY, fence INTEGER NOT NULL, commits INTEGER NOT NULL, state BLOB NOT NULL);
CREATE TABLE cat_part (
  id INTEGER PRIMARY KEY, series BLOB NOT NULL,
  analyzer BLOB NOT NULL, domain_name BLOB NOT NULL, resolution TEXT NOT NULL, view_name BLOB NOT NULL,
  start_millis INTEGER NOT NULL, merged INTEGER NOT NULL, content BLOB NOT NULL);
CREATE INDEX cat_part_by_slice ON cat_part (series, start_millis);
CREATE INDEX cat_part_by_age ON cat_part (resolution, start_millis);
CREATE INDEX cat_part_unmerged ON cat_part (analyzer) WHERE merged = 0;
CREATE TABLE cat_domain (id BLOB PRIMARY KEY, name BLOB NOT NULL, last_hour INTEGER NOT NULL);
CREATE TABLE cat_document (
  collection_id BLOB NOT NULL, name_id BLOB NOT NULL, collection_name BLOB NOT NULL, name BLOB NOT NULL, content BLOB NOT NULL,
  PRIMARY KEY (collection_id, name_id));
