package redact

import (
	"encoding/base64"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"
)

// shortestSecret spares the words that stand for no secret at all, such as "none".
const shortestSecret = 8

// A secret is one way in which a variable's value may be printed.
type secret struct {
	text string
	// certain is set if the variable is known to hold a key, and not merely named so.
	certain bool
	// escaped, if set, matches it however its other characters than letters and digits are written. Each match has longestWord.
	escaped     *regexp.Regexp
	longestWord string
}

var asciiWord = regexp.MustCompile(`[A-Za-z0-9]+`)

// anyEscape returns a value as a secret that may be escaped in any way: each language and test runner has its own.
func anyEscape(value string, certain bool) secret {
	s, words := secret{text: value, certain: certain}, asciiWord.FindAllStringIndex(value, -1)
	expression, letters := "", 0
	for i, at := range words {
		if i > 0 {
			expression += fmt.Sprintf(`.{1,%d}?`, min(6*(at[0]-words[i-1][1]), 1000))
		}
		word := value[at[0]:at[1]]
		if expression, letters = expression+word, letters+len(word); len(word) > len(s.longestWord) {
			s.longestWord = word
		}
	}
	// With few letters it would match too much. A long value is a key, which is found line by line.
	if letters >= 6 && len(value) <= 256 && (len(words) > 1 || letters >= shortestSecret) {
		s.escaped = regexp.MustCompile(expression)
	}
	return s
}

// known has the secrets of this process. It only grows.
var known = store{stale: true}

type store struct {
	mu sync.Mutex
	// all is sorted, longest first, and is replaced and never changed.
	all []secret
	// stale says that the environment, and the .env files around dirs, are yet to be read.
	stale bool
	dirs  []string
}

// Around adds the secrets in the .env files of the project around an absolute folder, and those now in the
// environment. Nothing is read until there is something to redact.
func Around(dir string) {
	known.mu.Lock()
	defer known.mu.Unlock()
	known.stale, known.dirs = true, append(known.dirs, dir)
}

// Variables adds the values of some variables of the environment, whatever they are named.
func Variables(names ...string) {
	known.mu.Lock()
	defer known.mu.Unlock()
	known.stale = true
	for _, name := range names {
		known.add(os.Getenv(name), true)
	}
}

func (s *store) secrets() []secret {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.stale {
		entries := os.Environ()
		for _, dir := range slices.Compact(s.dirs) {
			entries = append(entries, dotenvEntries(dir)...)
		}
		for _, entry := range entries {
			s.consider(entry)
		}
		s.stale, s.dirs = false, nil
	}
	return s.all
}

var secretName = regexp.MustCompile(`(TOKEN|KEY|SECRET|PASS(WORD|WD|PHRASE)?|_PWD?|_PAT|CREDENTIAL)S?($|[^A-Z]|BASE|VALUE)`)

var camelCase = regexp.MustCompile(`([a-z])([A-Z])`)

// consider takes NAME=value.
func (s *store) consider(entry string) {
	name, value, _ := strings.Cut(entry, "=")
	if password := urlPassword.FindStringSubmatch(value); password != nil && !portAndPath.MatchString(password[0]) {
		plain, _ := url.PathUnescape(password[2])
		s.add(password[2], false)
		s.add(plain, false)
	}
	if !secretName.MatchString(strings.ToUpper(camelCase.ReplaceAllString(name, "${1}_$2"))) {
		return
	}
	// KEY_FILE says where a secret is, and output is full of paths.
	if _, err := os.Stat(value); err != nil || !filepath.IsAbs(value) {
		s.add(value, false)
	}
}

// add takes a value in each form in which it is commonly printed. A runner may indent each of its lines.
func (s *store) add(value string, certain bool) {
	if value = strings.TrimSpace(value); len(value) < shortestSecret {
		return
	}
	var bytes strings.Builder
	for _, b := range []byte(value) {
		fmt.Fprintf(&bytes, map[bool]string{true: "%c", false: `\x%02x`}[b < utf8.RuneSelf], b)
	}
	ascii := strconv.QuoteToASCII(value)
	forms := append(strings.Split(value, "\n"), value, ascii[1:len(ascii)-1], bytes.String(), url.QueryEscape(value))
	// In a Basic header, it follows a user's name of any length.
	for shift := range 3 {
		encoded := base64.RawStdEncoding.EncodeToString([]byte("..."[:shift] + value))
		forms = append(forms, encoded[(4*shift+2)/3:4*(shift+len(value))/3])
	}
	all := slices.Clone(s.all)
	for _, form := range forms {
		if form = strings.TrimSpace(form); len(form) >= shortestSecret && !strings.Contains(Mark, form) && !keyBorder.MatchString(form) && !slices.ContainsFunc(all, func(s secret) bool { return s.text == form && (s.certain || !certain) }) {
			if form == value {
				all = append(all, anyEscape(value, certain))
			} else {
				all = append(all, secret{text: form, certain: certain})
			}
		}
	}
	slices.SortStableFunc(all, func(a, b secret) int { return len(b.text) - len(a.text) })
	s.all = all
}
