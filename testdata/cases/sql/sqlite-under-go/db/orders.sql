CREATE TABLE orders (
    cents INTEGER CHECK (cents > 0), -- want:caught
    note  TEXT NOT NULL -- want:survived
);
