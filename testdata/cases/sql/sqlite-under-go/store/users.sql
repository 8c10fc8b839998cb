CREATE TABLE users (
    email TEXT NOT NULL, -- want:caught
    name  TEXT UNIQUE -- want:survived
);
