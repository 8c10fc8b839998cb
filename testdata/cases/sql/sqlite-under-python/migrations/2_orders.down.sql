DROP TABLE orders;
CREATE TABLE orders (note TEXT NOT NULL); -- want:none
