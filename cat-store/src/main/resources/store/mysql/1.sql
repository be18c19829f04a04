CREATE TABLE IF NOT EXISTS cat_lock (id INTEGER PRIMARY KEY) ENGINE = InnoDB;
INSERT IGNORE INTO cat_lock VALUES (1);
CREATE TABLE IF NOT EXISTS cat_lease (
  name VARBINARY(500) PRIMARY KEY, fence BIGINT NOT NULL, commits BIGINT NOT NULL, state LONGBLOB NOT NULL) ENGINE = InnoDB;
CREATE TABLE IF NOT EXISTS cat_part (
  id BIGINT PRIMARY KEY, series BINARY(16) NOT NULL,
  analyzer VARBINARY(500) NOT NULL, domain_name BLOB NOT NULL, resolution VARCHAR(6) NOT NULL, view_name BLOB NOT NULL,
  start_millis BIGINT NOT NULL, merged TINYINT NOT NULL, content LONGBLOB NOT NULL,
  INDEX cat_part_by_slice (series, start_millis),
  INDEX cat_part_by_age (resolution, start_millis),
  INDEX cat_part_unmerged (merged, analyzer)) ENGINE = InnoDB;
CREATE TABLE IF NOT EXISTS cat_domain (id BINARY(16) PRIMARY KEY, name BLOB NOT NULL, last_hour BIGINT NOT NULL) ENGINE = InnoDB;
CREATE TABLE IF NOT EXISTS cat_document (
  collection_id BINARY(16) NOT NULL, name_id BINARY(16) NOT NULL, collection_name BLOB NOT NULL, name BLOB NOT NULL,
  content LONGBLOB NOT NULL,
  PRIMARY KEY (collection_id, name_id)) ENGINE = InnoDB;
