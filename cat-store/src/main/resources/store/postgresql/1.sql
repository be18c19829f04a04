CREATE TABLE cat_lock (id INTEGER PRIMARY KEY);
INSERT INTO cat_lock VALUES (1);
CREATE TABLE cat_lease (name BYTEA PRIMARY KEY, fence BIGINT NOT NULL, commits BIGINT NOT NULL, state BYTEA NOT NULL);
CREATE TABLE cat_part (
  id BIGINT PRIMARY KEY, series BYTEA NOT NULL,
  analyzer BYTEA NOT NULL, domain_name BYTEA NOT NULL, resolution TEXT NOT NULL, view_name BYTEA NOT NULL,
  start_millis BIGINT NOT NULL, merged INTEGER NOT NULL, content BYTEA NOT NULL);
-- It is compressed already.
ALTER TABLE cat_part ALTER content SET STORAGE EXTERNAL;
CREATE INDEX cat_part_by_slice ON cat_part (series, start_millis, id);
CREATE INDEX cat_part_by_age ON cat_part (resolution, start_millis);
CREATE INDEX cat_part_unmerged ON cat_part (analyzer) WHERE merged = 0;
CREATE TABLE cat_domain (id BYTEA PRIMARY KEY, name BYTEA NOT NULL, last_hour BIGINT NOT NULL);
CREATE TABLE cat_document (
  collection_id BYTEA NOT NULL, name_id BYTEA NOT NULL, collection_name BYTEA NOT NULL, name BYTEA NOT NULL, content BYTEA NOT NULL,
  PRIMARY KEY (collection_id, name_id));
