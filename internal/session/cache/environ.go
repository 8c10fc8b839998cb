package cache

import (
	"slices"
	"strings"
)

// variables maps names to values. If a name is repeated, the last value wins, as in a child process.
func variables(environ []string) map[string]string {
	values := make(map[string]string, len(environ))
	for _, variable := range environ {
		if name, value, ok := strings.Cut(variable, "="); ok && name != "" {
			values[name] = value
		}
	}
	return values
}

// configuresToolchain reports whether a variable sets up a toolchain or a locale, and so can change a
// verdict even if no file of the subject mentions it.
func configuresToolchain(name string) bool {
	return slices.Contains([]string{"CC", "CXX", "PATH", "TZ", "LANG"}, name) ||
		slices.ContainsFunc([]string{"GO", "CGO_", "PKG_CONFIG", "LC_", "PYTHON", "PYTEST_", "VIRTUAL_ENV", "BASH_ENV"}, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}

// volatile reports whether a variable only describes how naysay was started. Those never go into a key.
func volatile(name string) bool {
	return slices.Contains([]string{"_", "PWD", "OLDPWD", "SHLVL"}, name) || strings.HasPrefix(name, "NAYSAY_")
}
