# it's MySQL
CREATE TABLE `t` (
  `id` int(11) NOT NULL AUTO_INCREMENT,
  `name` varchar(9) DEFAULT 'it\'s' NOT NULL COMMENT "not null", # it's -- want notnull "NOT NULL" ""
  `at` timestamp UNIQUE KEY ON UPDATE CURRENT_TIMESTAMP, -- want unique "UNIQUE KEY" ""
  PRIMARY KEY (`id`),
  KEY `plain` (`at`),
  UNIQUE KEY `names` (`name`(4)) USING BTREE, -- want unique "UNIQUE KEY `names` (`name`(4)) USING BTREE" "KEY `names` (`name`(4)) USING BTREE"
  CONSTRAINT pair UNIQUE (name, at), -- want unique "CONSTRAINT pair UNIQUE (name, at)" "KEY pair (name, at)"
  CONSTRAINT FOREIGN KEY by_name (name) REFERENCES u (name), -- want foreignkey "CONSTRAINT FOREIGN KEY by_name (name) REFERENCES u (name)" "CHECK (1=1)"
  CHECK (id > 0) NOT ENFORCED
) ENGINE=InnoDB;
ALTER TABLE t MODIFY at timestamp NOT NULL, CHANGE COLUMN name title text NOT NULL; -- want notnull "NOT NULL" "" notnull "NOT NULL" ""
CREATE PROCEDURE p() BEGIN IF 1 THEN SELECT 1; END IF; CREATE TABLE no (x INT NOT NULL); END;
DELIMITER $$
CREATE PROCEDURE q() BEGIN SELECT 1; CREATE TABLE no (x INT NOT NULL); END$$
DELIMITER ;
ALTER TABLE t ADD (a INT NOT NULL, b INT); -- want notnull "NOT NULL" ""
-- migrate:down
CREATE TABLE no (x INT NOT NULL);
