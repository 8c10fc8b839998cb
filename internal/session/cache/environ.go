package cache

import (
	"slices"
	"strings"
)

// variables maps names to values. As for a child process, the last value counts.
func variables(environ []string) map[string]string {
	values := make(map[string]string, len(environ))
	for _, variable := range environ {
		if name, value, ok := strings.Cut(variable, "="); ok && name != "" {
			values[name] = value
		}
	}
	return values
}

// configures reports whether a variable matters though the subject never names it.
func configures(name string) bool {
	return slices.Contains([]string{"CC", "CXX", "PATH", "TZ", "LANG"}, name) ||
		slices.ContainsFunc([]string{"GO", "CGO_", "PKG_CONFIG", "LC_", "PYTHON", "PYTEST_", "VIRTUAL_ENV", "BASH_ENV"}, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}

// volatile reports whether a variable only tells how naysay was started.
func volatile(name string) bool {
	return slices.Contains([]string{"_", "PWD", "OLDPWD", "SHLVL"}, name) || strings.HasPrefix(name, "NAYSAY_")
}
