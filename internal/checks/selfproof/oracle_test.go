package selfproof

import (
	"bytes"
	"encoding/json"
	"io"
	"math"
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// honest reports whether every number that a bundle claims is true of its rows.
// It is written from the format's description, and must share no code with the
// verifier that it judges. With strict, a summary name must stand for one value.
func honest(bundle map[string][]byte, strict bool) bool {
	files := &oracleFiles{bundle, map[string]any{}}
	manifest := files.read("vac.json")
	summary := oracleSummary{strict: strict, byName: map[string][]float64{}, byPath: map[string][]float64{}}
	summary.version, _ = oracleAt(manifest, "vac_version").(string)

	checks, _ := oracleAt(manifest, "results", "checks").([]any)
	scopes := map[string]int{}
	for _, check := range checks {
		scopes[oracleScope(check)]++
	}
	for _, check := range checks {
		values := oracleRecompute(files, check)
		expect, ok := oracleOptional[map[string]any](oracleAt(check, "expect"))
		if !ok {
			return false
		}
		for name, claim := range expect {
			if value, ok := values[name]; !ok || !oracleEqual(claim, value) {
				return false
			}
		}
		scope := oracleScope(check)
		recipe, _ := oracleAt(check, "recompute").(map[string]any)
		for name := range recipe {
			value, ok := values[name]
			if !ok {
				value = math.NaN() // the name is taken, and nothing equals it
			}
			summary.byName[name] = append(summary.byName[name], value)
			summary.all = append(summary.all, value)
			if scopes[scope] > 1 || !oracleScopeName.MatchString(scope) {
				value = math.NaN()
			}
			summary.byPath[scope+"."+name] = []float64{value}
		}
	}
	return summary.holds(oracleAt(manifest, "results", "summary")) && oracleReceipt(files, manifest)
}

var (
	oracleScopeName = regexp.MustCompile(`^[A-Za-z0-9_-]+$`)
	oracleNumeral   = regexp.MustCompile(`^[+-]?(\p{Nd}+(\.\p{Nd}*)?|\.\p{Nd}+)([eE][+-]?\p{Nd}+)?%?$`)
)

func oracleScope(check any) string {
	key := "artifact"
	switch oracleAt(check, "profile") {
	case "fleet-board-v1":
		key = "aggregate"
	case "modeldrift-board-v1":
		key = "metrics"
	}
	ref, _ := oracleAt(check, key).(string)
	scope, _, _ := strings.Cut(ref[strings.LastIndex(ref, "/")+1:], ".")
	return scope
}

type oracleSummary struct {
	version        string
	strict         bool
	byName, byPath map[string][]float64 // as 0.1 and 0.2 name the values
	all            []float64
}

func (s *oracleSummary) holds(summary any) bool {
	switch v := summary.(type) {
	case json.Number:
		return false
	case string:
		return !oracleNumeral.MatchString(oracleTrim(v))
	case []any:
		return len(v) == 0
	case map[string]any:
		for key, member := range v {
			if !s.visit(member, key, key, false) {
				return false
			}
		}
	}
	return true
}

// visit judges the leaves of v. named is whether an enclosing array has a number's name.
func (s *oracleSummary) visit(v any, name, path string, named bool) bool {
	named = named || s.version != "0.2" && s.byName[name] != nil || s.version != "0.1" && s.byPath[path] != nil
	switch v := v.(type) {
	case json.Number:
		return s.number(v, name, path)
	case string:
		return !named && !oracleNumeral.MatchString(oracleTrim(v))
	case []any:
		for i, element := range v {
			if !s.visit(element, name, path+"["+strconv.Itoa(i)+"]", named) {
				return false
			}
		}
		return len(v) > 0 || !named
	case map[string]any:
		for key, member := range v {
			if !s.visit(member, key, path+"."+key, false) {
				return false
			}
		}
		return len(v) > 0 || !named
	}
	return !named
}

func (s *oracleSummary) number(claim json.Number, name, path string) bool {
	var values []float64
	switch s.version {
	case "0.1":
		if values = s.byName[name]; values == nil && !s.strict {
			values = s.all
		}
		// Under the name of one check's file, it is a claim about that check.
		if own := s.byPath[path]; own != nil && !math.IsNaN(own[0]) {
			values = own
		}
	case "0.2":
		values = s.byPath[path]
	}
	matches := 0
	for _, value := range values {
		if oracleEqual(claim, value) {
			matches++
		}
	}
	return matches > 0 && (!s.strict || matches == len(values))
}

// oracleRecompute gives a check's values, or none if any part of its recipe fails.
func oracleRecompute(files *oracleFiles, check any) map[string]float64 {
	artifact, ok := oracleAt(check, "artifact").(string)
	if !ok || oracleAt(check, "profile") != "rows-aggregate-v1" || !utf8.Valid(files.raw[artifact]) {
		return nil
	}
	doc := files.read(artifact)
	rows, bare := doc.([]any)
	if key, ok := oracleText(oracleAt(check, "rows_key")); ok && !bare {
		rows, _ = oracleAt(doc, key).([]any)
	}
	if len(rows) == 0 || slices.ContainsFunc(rows, func(row any) bool { _, ok := row.(map[string]any); return !ok }) {
		return nil
	}
	recipe, _ := oracleAt(check, "recompute").(map[string]any)
	values := make(map[string]float64, len(recipe))
	for name, step := range recipe {
		value, ok := oracleAggregate(step, rows)
		places, typed := oracleOptional[json.Number](oracleAt(step, "round"))
		if !ok || !typed || !oracleInteger(places) {
			return nil
		}
		if places != "" && oracleAt(step, "op") != "count" {
			value = oracleRound(value, oracleFloat(places))
		}
		values[name] = value
	}
	return values
}

func oracleAggregate(step any, rows []any) (float64, bool) {
	op, count := oracleAt(step, "op"), float64(len(rows))
	if op == "count" {
		return count, true
	}
	field, ok := oracleText(oracleAt(step, "field"))
	if !ok {
		return 0, false
	}
	if op == "rate_true" {
		trues := 0.0
		for _, row := range rows {
			if is, ok := oracleAt(row, field).(bool); !ok {
				return 0, false
			} else if is {
				trues++
			}
		}
		return trues / count, true
	}
	column := make([]json.Number, len(rows))
	for i, row := range rows {
		if column[i], ok = oracleAt(row, field).(json.Number); !ok {
			return 0, false
		}
	}
	switch op {
	case "sum":
		return oracleSum(column), true
	case "mean":
		return oracleSum(column) / count, true
	case "min", "max":
		best := oracleFloat(column[0])
		for _, n := range column {
			if x := oracleFloat(n); op == "min" && x < best || op == "max" && x > best {
				best = x
			}
		}
		return best, true
	}
	return 0, false
}

// oracleSum is exact up to the first float, and Neumaier-compensated from there.
func oracleSum(column []json.Number) float64 {
	var whole, term big.Int
	for ; len(column) > 0 && oracleInteger(column[0]); column = column[1:] {
		term.SetString(string(column[0]), 10)
		whole.Add(&whole, &term)
	}
	sum, _ := whole.Float64()
	lost := 0.0
	for _, n := range column {
		x := oracleFloat(n)
		next := sum + x
		if math.Abs(sum) >= math.Abs(x) {
			lost += (sum - next) + x
		} else {
			lost += (x - next) + sum
		}
		sum = next
	}
	if math.IsInf(sum, 0) {
		return sum
	}
	return sum + lost
}

// oracleRound rounds the exact value of x, ties to even.
func oracleRound(x, places float64) float64 {
	switch {
	case math.IsNaN(x) || math.IsInf(x, 0) || places > 400: // finer than any binary64
		return x
	case places < -400:
		return 0
	case places >= 0:
		x, _ = strconv.ParseFloat(strconv.FormatFloat(x, 'f', int(places), 64), 64)
		return x
	}
	unit := new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(-places)), nil)
	exact := new(big.Rat).SetFloat64(math.Abs(x))
	divisor := new(big.Int).Mul(exact.Denom(), unit)
	units, rest := new(big.Int).QuoRem(exact.Num(), divisor, new(big.Int))
	if c := rest.Lsh(rest, 1).Cmp(divisor); c > 0 || c == 0 && units.Bit(0) == 1 {
		units.Add(units, big.NewInt(1))
	}
	rounded, _ := units.Mul(units, unit).Float64()
	return math.Copysign(rounded, x)
}

// oracleEqual compares by exact value, so a long integer is not its nearest binary64.
func oracleEqual(claim any, value float64) bool {
	n, ok := claim.(json.Number)
	if !ok || oracleFloat(n) != value {
		return false
	}
	return !oracleInteger(n) || math.Abs(value) < 1<<53 || string(n) == strconv.FormatFloat(value, 'f', 0, 64)
}

func oracleInteger(n json.Number) bool { return !strings.ContainsAny(string(n), ".eE") }

func oracleFloat(n json.Number) float64 {
	if n == oracleNaN {
		return math.NaN()
	}
	x, _ := n.Float64() // overflow gives infinity, as the format has it
	return x
}

func oracleTrim(s string) string {
	return strings.TrimFunc(s, func(r rune) bool { return unicode.IsSpace(r) || 0x1c <= r && r <= 0x1f })
}

func oracleText(v any) (string, bool) {
	s, _ := v.(string)
	return s, oracleTrim(s) != ""
}

// oracleOptional gives v as a T, or the zero T for null. It fails on any other type.
func oracleOptional[T any](v any) (T, bool) {
	t, ok := v.(T)
	return t, ok || v == nil
}

func oracleAt(v any, keys ...string) any {
	for _, key := range keys {
		object, _ := v.(map[string]any)
		v = object[key]
	}
	return v
}

// oracleFiles parses each file of one bundle at most once.
type oracleFiles struct {
	raw    map[string][]byte
	parsed map[string]any
}

// The format admits NaN and Infinity, which encoding/json reads only once they are respelled.
const oracleNaN = "0.0e-0000404"

var oracleNonFinite = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|\bNaN\b|\bInfinity\b`)

// read gives nil for a file that is missing or is no JSON.
func (f *oracleFiles) read(path string) any {
	doc, ok := f.parsed[path]
	if ok {
		return doc
	}
	data := f.raw[path]
	if bytes.Contains(data, []byte("NaN")) || bytes.Contains(data, []byte("Infinity")) {
		data = oracleNonFinite.ReplaceAllFunc(data, func(token []byte) []byte {
			switch token[0] {
			case 'N':
				return []byte(" " + oracleNaN + " ")
			case 'I':
				return []byte("1e999 ")
			}
			return token
		})
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	if decoder.Decode(&doc) != nil || decoder.Decode(new(any)) != io.EOF {
		doc = nil
	}
	f.parsed[path] = doc
	return doc
}
