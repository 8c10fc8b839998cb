package receipt

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"
	"time"

	"golang.org/x/crypto/ssh"

	"github.com/naysay/naysay/internal/files/textfile"
	"github.com/naysay/naysay/internal/usage"
)

// Namespace is the name that a signer's "namespaces" option, if present, must match.
const Namespace = "naysay"

// Signers is a file in OpenSSH's allowed-signers format.
type Signers struct {
	path  string
	lines []signerLine
}

type signerLine struct {
	place, principals string
	key               ssh.PublicKey
	authority         bool
	namespaces        string
	after, before     time.Time
}

const maxTextBytes = 16 << 20

// readText reads a key or a list of keys, and normalises its encoding and line ends.
func readText(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	content, err := io.ReadAll(io.LimitReader(file, maxTextBytes+1))
	switch {
	case len(content) > maxTextBytes:
		return nil, fmt.Errorf("%s has more than %d MiB", path, maxTextBytes>>20)
	case bytes.IndexByte(textfile.Decode(content), 0) >= 0:
		return nil, fmt.Errorf("%s: %s; save it as UTF-8", path, textfile.HasNUL)
	}
	return []byte(strings.NewReplacer("\r\n", "\n", "\r", "\n", textfile.BOM, "").Replace(string(textfile.Decode(content)))), err
}

// LoadSigners reads a file of allowed signers. A line that it cannot read is an error, and so is a file with no key.
func LoadSigners(path string) (*Signers, error) {
	content, err := readText(path)
	if err != nil {
		return nil, usage.Errorf("--signers: %v", err).WithHint("name a file with a line for each signer: a name, and then the public key")
	}
	return parseSigners(path, string(content))
}

func parseSigners(path, content string) (*Signers, error) {
	const hint = "each line is a name and a public key, as from `echo gate $(cat KEY.pub)`"
	s := &Signers{path: path}
	for i, text := range strings.Split(content, "\n") {
		if text = strings.TrimSpace(text); text == "" || text[0] == '#' {
			continue
		}
		line := signerLine{place: fmt.Sprintf("%s:%d", path, i+1), namespaces: "*"}
		if err := line.parse(text); err != nil {
			return nil, usage.Errorf("%s: %v", line.place, err).WithHint(hint)
		}
		s.lines = append(s.lines, line)
	}
	if len(s.lines) == 0 {
		return nil, usage.Errorf("--signers: %s lists no key", path).WithHint(hint)
	}
	return s, nil
}

var (
	principalsField = regexp.MustCompile(`^(?:"([^"]+)"|([^\s"]+))[ \t]+(.*)$`)
	keyType         = regexp.MustCompile(`^(ssh|ecdsa|sk)-\S+[ \t]+AAAA`)
)

func (l *signerLine) parse(text string) error {
	fields := principalsField.FindStringSubmatch(text)
	if fields == nil || keyType.MatchString(text) {
		return errors.New("the line does not start with a signer's name, and go on to a key")
	}
	key, _, options, _, err := ssh.ParseAuthorizedKey([]byte(fields[3]))
	if err != nil {
		return errors.New("no public key follows the name")
	}
	l.principals, l.key = cmp.Or(fields[1], fields[2]), key
	seen := map[string]bool{}
	for _, option := range options {
		name, value, _ := strings.Cut(option, "=")
		if name, value = strings.ToLower(name), strings.Trim(value, `"`); seen[name] {
			return fmt.Errorf("the option %s is repeated", name)
		}
		switch seen[name] = true; name {
		case "cert-authority":
			l.authority = true
		case "namespaces":
			l.namespaces = value
		case "valid-after":
			l.after, err = parseTime(value)
		case "valid-before":
			l.before, err = parseTime(value)
		default:
			return fmt.Errorf("the option %q is unknown", name)
		}
		if err != nil {
			return fmt.Errorf("%s is %q, but must be YYYYMMDD or YYYYMMDDHHMM[SS], with Z for UTC", name, value)
		}
	}
	return nil
}

func parseTime(text string) (time.Time, error) {
	zone := time.Local
	if digits, utc := strings.CutSuffix(strings.ToUpper(text), "Z"); utc {
		text, zone = digits, time.UTC
	}
	layout := map[int]string{12: "200601021504", 14: "20060102150405"}[len(text)]
	return time.ParseInLocation(cmp.Or(layout, "20060102"), text, zone)
}

// whyNotAllowed says why the line's key may not sign a receipt, or returns "" if it may.
func (l *signerLine) whyNotAllowed(now time.Time) string {
	switch {
	case l.authority:
		return "is listed only to sign certificates"
	case !matchesList(l.namespaces, Namespace):
		return "is not listed for the namespace " + Namespace
	case now.Before(l.after):
		return "is not yet valid"
	case !l.before.IsZero() && now.After(l.before):
		return "has expired"
	}
	return ""
}

// matchesList matches name against an OpenSSH pattern list. A matching pattern that starts with !
// overrides all others.
func matchesList(list, name string) (matched bool) {
	for pattern := range strings.SplitSeq(list, ",") {
		pattern, negated := strings.CutPrefix(pattern, "!")
		expression := strings.NewReplacer(`\*`, ".*", `\?`, ".").Replace(regexp.QuoteMeta(pattern))
		if ok, _ := regexp.MatchString("^"+expression+"$", name); ok {
			if matched = true; negated {
				return false
			}
		}
	}
	return matched
}
