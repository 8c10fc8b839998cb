package redact

import (
	"encoding/base64"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// shortestSecret spares the words that stand for no secret at all, such as "none".
const shortestSecret = 8

// A secret is one way in which a variable's value may be printed.
type secret struct {
	text string
	// certain is set if the variable is known to hold a key, and not merely named so.
	certain bool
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

// consider takes NAME=value.
func (s *store) consider(entry string) {
	name, value, _ := strings.Cut(entry, "=")
	if password := urlPassword.FindStringSubmatch(value); password != nil && !portAndPath.MatchString(password[2]) {
		plain, _ := url.PathUnescape(password[2])
		s.add(password[2], false)
		s.add(plain, false)
	}
	if !secretName.MatchString(strings.ToUpper(name)) {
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
	quoted := strconv.Quote(value)
	forms := append(strings.Split(value, "\n"), value, quoted[1:len(quoted)-1], url.QueryEscape(value), url.PathEscape(value))
	// In a Basic header, it follows a user's name of any length.
	for shift := range 3 {
		encoded := base64.RawStdEncoding.EncodeToString([]byte("..."[:shift] + value))
		forms = append(forms, encoded[(4*shift+2)/3:4*(shift+len(value))/3])
	}
	all := slices.Clone(s.all)
	for _, form := range forms {
		if form = strings.TrimSpace(form); len(form) >= shortestSecret && !strings.Contains(Mark, form) && !keyBorder.MatchString(form) && !slices.Contains(all, secret{form, certain}) {
			all = append(all, secret{form, certain})
		}
	}
	slices.SortStableFunc(all, func(a, b secret) int { return len(b.text) - len(a.text) })
	s.all = all
}
