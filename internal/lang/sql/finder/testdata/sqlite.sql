-- Each "admits" line is a row that only the mutant of the site above it lets in.
create table users (
  id integer primary key not null unique,
  email text not null -- want notnull "not null" ""
    -- admits insert into users (id) values (2)
    unique on conflict abort, -- want unique "unique on conflict abort" ""
    -- admits insert into users (email) values ('a')
  [not null] text default 'not null, it''s -- unique', /* NOT NULL */
  "age" int CONSTRAINT adult CHECK (age IS NOT NULL AND age >= 18) default 18, -- want check "CONSTRAINT adult CHECK (age IS NOT NULL AND age >= 18)" "CONSTRAINT adult CHECK (1=1)"
    -- admits insert into users (email, age) values ('b', 3)
  code text unique,
  nick text
);
CREATE UNIQUE INDEX IF NOT EXISTS nicks ON users (nick) WHERE nick IS NOT NULL; -- want unique "UNIQUE " ""
-- admits insert into users (email, nick) values ('b', 'n')
CREATE TABLE IF NOT EXISTS main.`orders` (
  ref TEXT PRIMARY KEY NOT NULL DEFAULT 'r', -- want notnull "NOT NULL" ""
  -- admits insert into orders (ref) values (null)
  buyer INT REFERENCES users (id) ON DELETE SET NULL ON UPDATE SET DEFAULT MATCH FULL NOT DEFERRABLE DEFAULT 1, -- want foreignkey "REFERENCES users (id) ON DELETE SET NULL ON UPDATE SET DEFAULT MATCH FULL NOT DEFERRABLE" ""
  -- admits insert into orders (buyer) values (9)
  code TEXT, a INT, b INT, CHECK (a < 5), -- want check ", CHECK (a < 5)" ""
  -- admits insert into orders (a) values (9)
  UNIQUE (a, b) -- want unique "UNIQUE (a, b)" "CHECK (1=1)"
  -- admits insert into orders (a, b) values (1, 1)
  CONSTRAINT coded FOREIGN KEY (code) REFERENCES users (code) DEFERRABLE INITIALLY IMMEDIATE -- want foreignkey "CONSTRAINT coded FOREIGN KEY (code) REFERENCES users (code) DEFERRABLE INITIALLY IMMEDIATE" "CONSTRAINT coded CHECK (1=1)"
  -- admits insert into orders (code) values ('none')
);
ALTER TABLE orders ADD COLUMN key INT NOT NULL DEFAULT 0; -- want notnull "NOT NULL" ""
-- admits insert into orders (key) values (null)
CREATE TABLE pairs (a TEXT NOT NULL, b TEXT NOT NULL, PRIMARY KEY (a, b), UNIQUE (b, a), CHECK (1=1)) WITHOUT ROWID;
CREATE VIEW named AS SELECT * FROM users WHERE nick NOT NULL;
CREATE TABLE copied AS SELECT (1 NOT NULL) AS x;
CREATE TRIGGER touch AFTER DELETE ON users WHEN old.nick NOT NULL BEGIN
  SELECT CASE WHEN old.nick NOT NULL THEN 1 END;
END;
CREATE TABLE last (x NOT NULL); -- want notnull "NOT NULL" ""
-- admits insert into last values (null)
INSERT INTO users (email, nick) VALUES ('a', 'n');
INSERT INTO orders (ref, a, b) VALUES ('first\', 1, 1);
CREATE TABLE settings (name TEXT UNIQUE);
INSERT INTO settings VALUES ('mode') ON CONFLICT (name) DO NOTHING;
