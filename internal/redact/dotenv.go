package redact

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/naysay/naysay/internal/files/textfile"
)

// These bound the search for .env files, which goes by depth, and what is read of each.
const mostFolders, mostBytes = 5000, 1 << 20

var (
	dotenvName = regexp.MustCompile(`^\.env(rc|[.-].+)?$|\.env$`)
	// A template holds words such as "changeme", and no secret.
	templateName = regexp.MustCompile(`\b(example|sample|template|dist)\b`)
	// assignment reads each line by itself. A parser would give up on a whole file for one odd line, and so miss its secrets.
	assignment = regexp.MustCompile(`(?m)^[ \t]*(?:export[ \t]+)?([\w.-]+)[ \t]*[=:][ \t]*(?:"((?:\\.|[^"\\])*)"|'([^']*)'|` + "`([^`]*)`" + `|(.*))`)
	comment    = regexp.MustCompile(`\s#.*`)
	unescape   = strings.NewReplacer(`\n`, "\n", `\"`, `"`, `\\`, `\`, `\$`, "$")
)

// dotenvEntries returns NAME=value for each variable in a .env file: in a folder above dir, or anywhere in the repository around it.
func dotenvEntries(dir string) (entries []string) {
	queue, inRepository := []string{dir}, false
	for above := dir; ; above = filepath.Dir(above) {
		found, _ := readFolder(above)
		entries = append(entries, found...)
		if _, err := os.Lstat(filepath.Join(above, ".git")); err == nil && !inRepository {
			queue, inRepository = append(queue, above), true
		}
		if above == filepath.Dir(above) {
			break
		}
	}
	seen := map[string]bool{}
	for ; len(queue) > 0 && len(seen) < mostFolders; queue = queue[1:] {
		if !seen[queue[0]] {
			found, folders := readFolder(queue[0])
			entries, queue, seen[queue[0]] = append(entries, found...), append(queue, folders...), true
		}
	}
	return entries
}

// readFolder returns the variables of a folder's .env files, and the folders in it that may be the project's own.
func readFolder(dir string) (entries, folders []string) {
	children, _ := os.ReadDir(dir) // what naysay cannot read, its tests cannot either
	for _, child := range children {
		switch name := child.Name(); {
		case child.IsDir() && name != ".git" && name != "node_modules" && name != "site-packages":
			folders = append(folders, filepath.Join(dir, name))
		case dotenvName.MatchString(name) && !templateName.MatchString(name):
			entries = append(entries, readDotenv(filepath.Join(dir, name))...)
		}
	}
	return entries, folders
}

func readDotenv(path string) (entries []string) {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > mostBytes {
		return nil
	}
	content, _ := os.ReadFile(path)
	earlier := map[string]string{}
	for _, parts := range assignment.FindAllStringSubmatch(string(textfile.Decode(content)), -1) {
		// Loaders differ on escapes and comments, so each reading counts.
		beforeHash, _, _ := strings.Cut(parts[5], "#")
		for _, value := range []string{parts[2], unescape.Replace(parts[2]), parts[3], parts[4], comment.ReplaceAllString(parts[5], ""), beforeHash} {
			if value = strings.TrimSpace(value); value != "" {
				expanded := os.Expand(value, func(name string) string { return cmp.Or(earlier[name], os.Getenv(name)) })
				entries, earlier[parts[1]] = append(entries, parts[1]+"="+value, parts[1]+"="+expanded), expanded
			}
		}
	}
	return entries
}
