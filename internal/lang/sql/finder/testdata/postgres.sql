-- +goose Up
\connect it's
/* outer /* inner */ CREATE TABLE no (x INT NOT NULL); */
CREATE DOMAIN positive AS int NOT NULL CHECK (VALUE > 0); -- want notnull "NOT NULL" "" check "CHECK (VALUE > 0)" ""
ALTER DOMAIN positive SET NOT NULL; -- want notnull "SET NOT NULL" "DROP NOT NULL"
CREATE UNLOGGED TABLE public.t (
  id uuid NOT NULL,
  n bigserial NOT NULL,
  m int GENERATED ALWAYS AS IDENTITY NOT NULL,
  tags text[] DEFAULT ARRAY [']']::text[] NOT NULL, -- want notnull "NOT NULL" ""
  note text DEFAULT E'it\'s' UNIQUE NULLS NOT DISTINCT, -- want unique "UNIQUE NULLS NOT DISTINCT" ""
  doc jsonb CHECK (doc #> '{a}' IS NOT NULL) NO INHERIT, -- want check "CHECK (doc #> '{a}' IS NOT NULL) NO INHERIT" ""
  other uuid,
  CONSTRAINT once UNIQUE (n, m) INCLUDE (id) WITH (fillfactor = 70) DEFERRABLE -- want unique "CONSTRAINT once UNIQUE (n, m) INCLUDE (id) WITH (fillfactor = 70) DEFERRABLE" "CONSTRAINT once CHECK (1=1)"
);
ALTER TABLE ONLY public.t ADD CONSTRAINT t_pkey PRIMARY KEY (id);
ALTER TABLE t ADD CONSTRAINT fk FOREIGN KEY (other) REFERENCES public.t ON DELETE SET NULL (other) NOT VALID, -- want foreignkey "CONSTRAINT fk FOREIGN KEY (other) REFERENCES public.t ON DELETE SET NULL (other) NOT VALID" "CONSTRAINT fk CHECK (1=1)"
  ALTER COLUMN note SET NOT NULL, -- want notnull "SET NOT NULL" "DROP NOT NULL"
  ALTER doc DROP NOT NULL,
  ADD IF NOT EXISTS z int NOT NULL, -- want notnull "NOT NULL" ""
  ADD CHECK (z > 0); -- want check "CHECK (z > 0)" "CHECK (1=1)"
CREATE UNIQUE INDEX CONCURRENTLY i ON ONLY t USING btree (z); -- want unique "UNIQUE " ""
ALTER TABLE t ADD CONSTRAINT i UNIQUE USING INDEX i;
CREATE UNIQUE INDEX ON t (id);
CREATE POLICY p ON t WITH CHECK (z > 1);
CREATE FUNCTION f() RETURNS void AS $body$ BEGIN PERFORM $$'$$; CREATE TABLE no (x INT NOT NULL); END $body$ LANGUAGE plpgsql;
COPY t (note) FROM stdin;
it's
\.
-- +goose Down
CREATE TABLE no (x INT NOT NULL);
