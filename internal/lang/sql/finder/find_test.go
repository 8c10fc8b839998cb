package finder

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/naysay/naysay/internal/lang"
)

var fixtures = []string{"testdata/sqlite.sql", "testdata/postgres.sql", "testdata/mysql.sql"}

type fataler interface{ Fatal(...any) }

func read(t fataler, path string) string {
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func find(t fataler, schema string) lang.Source {
	source, err := Find("/x.sql", []byte(schema), Needs{})
	if err != nil {
		t.Fatal(err, "\n", schema)
	}
	return source
}

func edited(source lang.Source, site lang.Site) string {
	return string(source.Bytes[:site.Start]) + site.Replacement + string(source.Bytes[site.End:])
}

func TestFixturesHaveTheSitesTheyWant(t *testing.T) {
	for _, path := range fixtures {
		plain := read(t, path)
		for _, schema := range []string{plain, "\ufeff" + strings.ReplaceAll(plain, "\n", "\r\n")} {
			source, got := find(t, schema), map[int]string{}
			for _, site := range source.Sites {
				line, _ := lang.LinesOf(source.Bytes).Position(site.Start)
				got[line] += fmt.Sprintf(" %s %q %q", strings.TrimPrefix(site.Operator, "refusal."), schema[site.Start:site.End], site.Replacement)
			}
			for i, line := range strings.Split(plain, "\n") {
				if _, want, _ := strings.Cut(line, "-- want"); got[i+1] != want {
					t.Errorf("%s:%d: got%s, want%s", path, i+1, got[i+1], want)
				}
			}
		}
	}
}

func TestUnreadableFilesAreRefused(t *testing.T) {
	for _, c := range []struct {
		schema, reason string
		line, col      int
	}{
		{"a;\nb 'c", "string is never closed", 2, 3},
		{"a \"b", "quoted name is never closed", 1, 3},
		{"a $x$ b $$", "$x$ is never closed", 1, 3},
		{"a\n/* b *", "comment is never closed", 2, 1},
		{"\xff\xfeC\x00", "UTF-16", 1, 4},
		{"\xfe\xff\x00C", "UTF-16", 1, 3},
		{"C\x00R\x00", "UTF-16", 1, 2},
	} {
		_, err := Find("/x.sql", []byte(c.schema), Needs{})
		got, ok := errors.AsType[*lang.SyntaxError](err)
		if !ok || !strings.Contains(got.Message, c.reason) || got.Line != c.line || got.Col != c.col || got.Path != "/x.sql" {
			t.Errorf("%q: got %#v, want %q at %d:%d", c.schema, err, c.reason, c.line, c.col)
		}
	}
}

func TestSitesAreFoundPastOddities(t *testing.T) {
	for _, before := range []string{
		"/* see db/*.sql */", `SELECT 'it\'s';`, "CREATE TABLE a (b NOT NULL;", "CREATE TABLE a (b NOT NULL));",
		"CREATE TABLE a (b NOT NULL, " + strings.Repeat("(", maxNesting) + strings.Repeat(")", maxNesting) + ");",
		"-- +migrate Down\nCREATE TABLE a (b NOT NULL)\n-- +migrate Up\n", "BEGIN;", "SELECT 1 # 2, $1;",
		"-- ENGINE=InnoDB\nSELECT '\\';",
	} {
		if sites := find(t, before+" CREATE TABLE t (c NOT NULL DEFAULT '')").Sites; len(sites) != 1 || sites[0].Function != "t" {
			t.Errorf("after %q: got %+v", before, sites)
		}
	}
}

func TestEditsLeaveWhatOtherFilesNeed(t *testing.T) {
	for _, c := range []struct{ schema, later, want string }{
		{"CREATE TABLE u (a UNIQUE)", "", "CREATE TABLE u (a )"},
		{"CREATE TABLE u (a UNIQUE)", "CREATE TABLE v (b REFERENCES u (a))", ""},
		{"CREATE TABLE U (A UNIQUE)", "ALTER TABLE u DROP CONSTRAINT u_a_key", `CREATE TABLE U (A CONSTRAINT "u_a_key" CHECK (1=1))`},
		{"CREATE TABLE u (a UNIQUE)", "ALTER TABLE u DROP CONSTRAINT u_b_key", "CREATE TABLE u (a )"},
		{`CREATE TABLE "U" (a, b, FOREIGN KEY (b, a) REFERENCES v)`, `ALTER TABLE "U" RENAME CONSTRAINT "U_b_a_fkey" TO c`, `CREATE TABLE "U" (a, b, CONSTRAINT "U_b_a_fkey" CHECK (1=1))`},
		{"CREATE TABLE u (a, CHECK (abs(a) > a))", "ALTER TABLE u DROP CONSTRAINT IF EXISTS u_a_check", `CREATE TABLE u (a, CONSTRAINT "u_a_check" CHECK (1=1))`},
		{"CREATE TABLE u (a, b CHECK (a > b))", "ALTER TABLE u DROP CONSTRAINT u_check", `CREATE TABLE u (a, b CONSTRAINT "u_check" CHECK (1=1))`},
	} {
		var needs Needs
		needs.Add([]byte(c.later))
		source, err := Find("/x.sql", []byte(c.schema), needs)
		got := ""
		for _, site := range source.Sites {
			got += edited(source, site)
		}
		if err != nil || got != c.want {
			t.Errorf("%s; %s: got %q, %v; want %q", c.schema, c.later, got, err, c.want)
		}
	}
}

func TestDoBlocksHoldSites(t *testing.T) {
	for schema, want := range map[string][]string{
		"DO $$ BEGIN ALTER TABLE t ADD UNIQUE (a); EXCEPTION WHEN duplicate_object THEN NULL; END $$; CREATE TABLE u (b NOT NULL)":     {"t: UNIQUE (A)", "u: B NOT NULL"},
		"DO $x$ BEGIN IF a THEN CREATE TABLE t (a CHECK (CASE WHEN a THEN b END)); ELSE ALTER TABLE t ADD UNIQUE (a); END IF; END $x$": {"t: A CHECK (CASE WHEN A THEN B END)", "t: UNIQUE (A)"},
		"DO $$ BEGIN EXECUTE 'ALTER TABLE t ADD UNIQUE (a)'; END $$":                                                                   nil,
		"DO LANGUAGE plperl $$ s/'//; $$; CREATE TABLE u (b NOT NULL)":                                                                 {"u: B NOT NULL"},
		"-- +goose Down\nDO $$ BEGIN ALTER TABLE t ADD UNIQUE (a); END $$":                                                             nil,
	} {
		if got := fingerprints(find(t, schema)); !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", schema, got, want)
		}
	}
}

func TestIsRollback(t *testing.T) {
	for path, want := range map[string]bool{
		"m/1_a.down.sql": true, "m/1/down.sql": true, "1_DOWN.SQL": true, "1.rollback.sql": true, "U1__x.sql": true, "U1.2__x.sql": true,
		"1_a.up.sql": false, "markdown.sql": false, "down/up.sql": false, "V1__x.sql": false, "Users__x.sql": false,
	} {
		if IsRollback(path) != want {
			t.Errorf("IsRollback(%q) is not %v", path, want)
		}
	}
}

func TestIgnoreComments(t *testing.T) {
	got := find(t, "--naysay:ignore a\r\nSELECT '-- naysay:ignore no'; -- NAYSAY:IGNORE[refusal] b\n-- naysay:ignored").Comments
	if want := []lang.Comment{{Start: 0, Text: " a"}, {Start: 49, Text: "[refusal] b"}}; !slices.Equal(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func fingerprints(source lang.Source) (all []string) {
	for _, site := range source.Sites {
		all = append(all, strings.ToLower(site.Function)+": "+site.Fingerprint)
	}
	return all
}

// Layout changes no site, and each edit takes away its own site and no other.
func TestAnyTable(t *testing.T) {
	clauses := rapid.SampledFrom([]string{"NOT NULL", "UNIQUE", "CONSTRAINT n NOT NULL", "CHECK ( x IS NOT NULL )", "REFERENCES u ON DELETE SET NULL"})
	ofTable := rapid.SampledFrom([]string{"UNIQUE ( a , b )", "CONSTRAINT k CHECK ( a > b )", "FOREIGN KEY ( a ) REFERENCES u ( id )"})
	gaps := rapid.SampledFrom([]string{" ", "\r\n\t", " -- not null, it's\n", "/* unique ( */"})
	rapid.Check(t, func(t *rapid.T) {
		a := rapid.SliceOfDistinct(clauses, rapid.ID).Draw(t, "a")
		b := rapid.SliceOfDistinct(clauses, rapid.ID).Draw(t, "b")
		rest := rapid.SliceOfDistinct(ofTable, rapid.ID).Draw(t, "rest")
		elements := append([]string{"a INT " + strings.Join(a, " "), "b INT " + strings.Join(b, " ")}, rest...)
		plain, spread := "CREATE TABLE t ( "+strings.Join(elements, " , ")+" )", ""
		for _, word := range strings.Fields(plain) {
			spread += rapid.SampledFrom([]string{word, strings.ToLower(word)}).Draw(t, "word") + gaps.Draw(t, "gap")
		}
		source := find(t, spread)
		want := fingerprints(find(t, plain))
		distinct := slices.Compact(slices.Sorted(slices.Values(want)))
		if got := fingerprints(source); !slices.Equal(got, want) || len(distinct) != len(a)+len(b)+len(rest) {
			t.Fatalf("got %q, want %q, all distinct", got, want)
		}
		for i, site := range source.Sites {
			if got := fingerprints(find(t, edited(source, site))); !slices.Equal(got, slices.Delete(slices.Clone(want), i, i+1)) {
				t.Fatalf("without %s: got %q", want[i], got)
			}
		}
	})
}

func FuzzFind(f *testing.F) {
	for _, path := range fixtures {
		for statement := range strings.SplitAfterSeq(read(f, path), ";") {
			f.Add([]byte(statement))
		}
	}
	f.Fuzz(func(t *testing.T, content []byte) {
		source, err := Find("/x.sql", content, Needs{})
		if _, refused := errors.AsType[*lang.SyntaxError](err); err != nil && !refused {
			t.Fatal(err)
		}
		done := 0
		for _, site := range source.Sites {
			if site.Start < done || site.End <= site.Start || site.End > len(content) || string(content[site.Start:site.End]) == site.Replacement {
				t.Fatalf("%+v overlaps another, is out of range or changes nothing", site)
			}
			done = site.End
		}
	})
}
