package store

import (
	"os"
	"os/exec"
	"strings"
	"testing"
)

func refused(t *testing.T, schema, statement string) {
	t.Helper()
	sqlite := exec.Command("sqlite3", "-bail", ":memory:")
	sqlite.Stdin = strings.NewReader(schema + statement)
	if out, err := sqlite.CombinedOutput(); !strings.Contains(string(out), "constraint failed") {
		t.Errorf("%s: %v: %s", statement, err, out)
	}
}

func TestEmbedded(t *testing.T) { refused(t, Users, "INSERT INTO users VALUES (NULL, 'A');") }

func TestRead(t *testing.T) {
	schema, err := os.ReadFile("../db/orders.sql")
	if err != nil {
		t.Fatal(err)
	}
	refused(t, string(schema), "INSERT INTO orders VALUES (0, '');")
}
