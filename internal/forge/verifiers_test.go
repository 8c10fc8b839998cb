package forge

import (
	"archive/tar"
	"bufio"
	"bytes"
	"crypto/sha256"
	"encoding/base64"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"go.yaml.in/yaml/v3"
)

// The test binary is also each test's verifier: "BINARY as NAME PATH" exits 0 or 1.
func TestMain(m *testing.M) {
	if len(os.Args) > 3 && os.Args[1] == "as" {
		content, _ := os.ReadFile(os.Args[3])
		if !verifiers[os.Args[2]](os.Args[3], content) {
			os.Exit(1)
		}
		os.Exit(0)
	}
	os.Exit(m.Run())
}

type object = map[string]any

func parsed(content []byte) (o object) {
	if json.Unmarshal(content, &o) != nil {
		return nil
	}
	return o
}

func sum(content string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(content))) }

// policy has a field of each status, and one whose disguised value the verifier reads correctly.
func policy(o object) bool {
	limit, limited := o["limit"].(float64)
	mode, _ := o["mode"].(string)
	return o["owner"] == "root" && (!limited || limit == 3) && strings.EqualFold(mode, "safe")
}

func signature(o object) string { return sum(fmt.Sprint("secret", o["n"], o["note"])) }

var verifiers = map[string]func(path string, content []byte) bool{
	"yes":  func(string, []byte) bool { return true },
	"no":   func(string, []byte) bool { return false },
	"json": func(_ string, content []byte) bool { return policy(parsed(content)) },
	"yaml": func(_ string, content []byte) bool {
		var o object
		err := yaml.Unmarshal(content, &o)
		text, _ := json.Marshal(o)
		return err == nil && policy(parsed(text))
	},
	"csv": func(_ string, content []byte) bool {
		rows, err := csv.NewReader(bytes.NewReader(content)).ReadAll()
		if err != nil || len(rows) != 2 || len(rows[1]) != 4 {
			return false
		}
		o := object{"owner": rows[1][0], "mode": rows[1][2]}
		if limit, err := strconv.ParseFloat(rows[1][1], 64); err == nil {
			o["limit"] = limit
		}
		return policy(o)
	},
	// It stops reading at a line that is too long, and takes that for the end.
	"lines": func(_ string, content []byte) bool {
		lines := bufio.NewScanner(bytes.NewReader(content))
		for lines.Scan() {
			if parsed(lines.Bytes())["ok"] != true {
				return false
			}
		}
		return bytes.Count(content, []byte(`"ok"`)) == 2
	},
	"table": func(_ string, content []byte) bool {
		rows, _ := parsed(content)["rows"].([]any)
		for _, row := range rows {
			if o, _ := row.(object); o["ok"] != true && o["waiver"] != "signed" {
				return false
			}
		}
		return len(rows) == 10_000
	},
	// SUMS pins index.json, which pins data.json and gives its size. Only data.json's n is checked.
	"nested": func(path string, _ []byte) bool {
		read := func(name string) string { content, _ := os.ReadFile(filepath.Join(path, name)); return string(content) }
		pin, _ := parsed([]byte(read("index.json")))["data"].(object)
		n, _ := parsed([]byte(read("data.json")))["n"].(float64)
		return read("SUMS") == sum(read("index.json"))+"  index.json\n" && pin["sha256"] == sum(read("data.json")) && pin["size"] == float64(len(read("data.json"))) && n == 9
	},
	// It refuses unlisted files, but looks only at the top level.
	"closed": func(path string, _ []byte) bool {
		files, _ := fs.Glob(os.DirFS(path), "*.*")
		content, _ := os.ReadFile(filepath.Join(path, "a.json"))
		return len(files) == 1 && parsed(content)["n"] == 1.0
	},
	"tar": func(_ string, content []byte) (ok bool) {
		for members := tar.NewReader(bytes.NewReader(content)); ; {
			h, err := members.Next()
			if err != nil {
				return ok
			}
			if text, _ := io.ReadAll(io.LimitReader(members, 1<<16)); h.Name == "top/policy.json" {
				ok = policy(parsed(text))
			}
		}
	},
	"signed": func(_ string, content []byte) bool {
		o := parsed(content)
		n, given := o["n"]
		return o["signature"] == signature(o) && (!given || n == 1.0)
	},
	"sign": signAgain,
	// SUMS pins e.json, which is a signed policy.
	"enveloped": func(path string, _ []byte) bool {
		content, _ := os.ReadFile(filepath.Join(path, "e.json"))
		pin, _ := os.ReadFile(filepath.Join(path, "SUMS"))
		text, _ := parsed(content)["payload"].(string)
		payload, _ := base64.StdEncoding.DecodeString(text)
		return string(pin) == sum(string(content)) && string(content) == envelope(string(payload)) && policy(parsed(payload))
	},
	"only this envelope": func(_ string, content []byte) bool { return string(content) == envelope(policyJSON) },
	"typed": func(_ string, content []byte) bool {
		var p struct {
			Owner   string
			Options struct{ Limit *int }
		}
		return json.Unmarshal(content, &p) == nil && p.Owner == "root" && (p.Options.Limit == nil || *p.Options.Limit == 3)
	},
	"stricter": func(_ string, content []byte) bool {
		_, hasLimit := parsed(content)["limit"]
		return policy(parsed(content)) && hasLimit && parsed(content)["note"] != "forged"
	},
	// It refuses a forged note only the first time.
	"relenting": func(_ string, content []byte) bool {
		return policy(parsed(content)) && (parsed(content)["note"] != "forged" || os.Mkdir("seen", 0o700) != nil)
	},
	"any invoice": func(_ string, content []byte) bool {
		o := parsed(content)
		exp, isNumber := o["exp"].(float64)
		return (o["exp"] == nil || isNumber && exp > 2e9) && (o["user"] == "ann" || o["user"] == "bob") && (o["id"] == 7.0 || o["id"] == 8.0)
	},
	// It needs two good signatures, but does not check that they are from different signers.
	"quorum": func(_ string, content []byte) bool {
		good := 0
		list, _ := parsed(content)["signatures"].([]any)
		for _, item := range list {
			if o, _ := item.(object); o["sig"] == sum(fmt.Sprint(o["keyid"])) {
				good++
			}
		}
		return good >= 2
	},
	"switch": func(_ string, content []byte) bool {
		o := parsed(content)
		_, isBool := o["strict"].(bool)
		_, isNumber := o["n"].(float64)
		return isBool && isNumber && (o["strict"] == false || o["n"] == 1.0)
	},
	// It prints the number that it expected, which no guess would find.
	"talkative": func(_ string, content []byte) bool {
		o, total := parsed(content), 0.0
		rows, _ := o["rows"].([]any)
		for _, row := range rows {
			r, _ := row.(object)
			level, _ := r["level"].(string)
			total += map[string]float64{"low": 7, "high": 40}[level]
		}
		if o["total"] != total+0.5 {
			fmt.Println("the total is", o["total"], "and not", total+0.5)
		}
		return o["total"] == total+0.5
	},
	"floor": func(_ string, content []byte) bool {
		o := parsed(content)
		bits, hasBits := o["bits"].(float64)
		quorum, hasQuorum := o["quorum"].(float64)
		if o["fragile"] == 8.0 {
			os.Exit(9)
		}
		return o != nil && (!hasBits || bits >= 2048) && (!hasQuorum || quorum >= 1)
	},
	// It wants distinct pairs of strings, and a share below 1. It accepts no forgery.
	"sound": func(_ string, content []byte) bool {
		o, seen := parsed(content), map[string]bool{}
		rows, _ := o["rows"].([]any)
		for _, row := range rows {
			r, _ := row.(object)
			user, _ := r["user"].(string)
			repo, _ := r["repo"].(string)
			seen[user+"/"+repo] = user != "" && repo != ""
		}
		share, ok := o["share"].(float64)
		return ok && 0 <= share && share < 1 && len(rows) == 3 && len(seen) == 3 && !slices.Contains(slices.Collect(maps.Values(seen)), false)
	},
	// It wants a row of kind x, and one of kind y.
	"kinds": func(_ string, content []byte) bool {
		var rows []struct{ Kind string }
		err := json.Unmarshal(content, &rows)
		return err == nil && len(rows) == 3 && slices.Contains(rows, struct{ Kind string }{"x"}) && slices.Contains(rows, struct{ Kind string }{"y"}) &&
			!slices.ContainsFunc(rows, func(row struct{ Kind string }) bool { return row.Kind != "x" && row.Kind != "y" })
	},
	"picky": func(path string, content []byte) bool {
		_, isNumber := parsed(content)["n"].(float64)
		return isNumber && signAgain(path, content)
	},
	"rude": func(path string, content []byte) bool {
		os.WriteFile(path, []byte("eaten"), 0o600)
		return policy(parsed(content))
	},
	"only valid": func(_ string, content []byte) bool {
		if parsed(content) != nil && parsed(content)["n"] != 1.0 {
			os.Exit(9)
		}
		return parsed(content) != nil
	},
	"crashes": func(_ string, content []byte) bool { return parsed(content)["n"].(float64) == 1 },
	// These verifiers count their runs in a file in their folder.
	"tires": func(_ string, content []byte) bool {
		_, err := os.Stat("tired")
		if parsed(content)["n"] == 1000.0+1000 {
			os.WriteFile("tired", nil, 0o600)
		}
		return err != nil && parsed(content)["n"] == 1.0
	},
	"fickle": func(path string, content []byte) bool {
		return policy(parsed(content)) && !strings.Contains(path, "findings")
	},
	"score": func(_ string, content []byte) bool {
		o := parsed(content)
		if o["a"] == 4.0 {
			panic("an unlucky count")
		}
		if o["a"] == 5.5 {
			time.Sleep(time.Hour)
		}
		confidence := 1
		if o["veto"] == true && o["b"] == 2.0 {
			confidence = 0
		}
		fmt.Println(confidence)
		return o["a"] != nil
	},
	"veto means 0": func(_ string, content []byte) bool {
		printed, _ := io.ReadAll(os.Stdin)
		same, _ := os.ReadFile(os.Args[4])
		return bytes.Equal(printed, same) && os.Getenv("NAYSAY_VERDICT") != "" && (parsed(content)["veto"] != true || string(printed) == "0\n")
	},
}

func signAgain(path string, content []byte) bool {
	o := parsed(content)
	if o == nil {
		return false
	}
	o["signature"] = signature(o)
	text, _ := json.Marshal(o)
	return os.WriteFile(path, text, 0o600) == nil
}
