CREATE TABLE orders (
    buyer  INTEGER REFERENCES users (id), -- want:caught
    number TEXT NOT NULL, -- want:caught
    cents  INTEGER,
    CHECK (cents > 0) -- want:survived
);
CREATE UNIQUE INDEX orders_number ON orders (number); -- want:survived
