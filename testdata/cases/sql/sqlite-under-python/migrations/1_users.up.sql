CREATE TABLE users (
    id    INTEGER PRIMARY KEY,
    email TEXT UNIQUE, -- want:caught
    name  TEXT NOT NULL, -- want:survived
    age   INTEGER CHECK (age >= 0) -- want:caught
);
