package cache

import (
	"bytes"
	"maps"
	"slices"
	"strings"

	"github.com/naysay/naysay/internal/lang"
)

// byName maps names to values. If a name is repeated, the last value wins, as in a child process. It leaves out
// the variables that the tests get from naysay, and not from its caller.
func byName(environ []string) map[string]string {
	values := make(map[string]string, len(environ))
	for _, variable := range environ {
		if name, value, ok := strings.Cut(variable, "="); ok && !isIn("_ PWD OLDPWD TMPDIR NAYSAY_*", name) {
			values[name] = value
		}
	}
	return values
}

// isIn reports whether a name is in a list. An entry that ends in * is the start of a name.
func isIn(list, name string) bool {
	for entry := range strings.FieldsSeq(list) {
		if start, open := strings.CutSuffix(entry, "*"); entry == name || open && strings.HasPrefix(name, start) {
			return true
		}
	}
	return false
}

// configuresToolchain reports whether a compiler, an interpreter or the C library may read a variable, unseen.
func configuresToolchain(name string) bool {
	return isIn("PATH HOME CC CXX TZ TZDIR LANG LANGUAGE LC_* LD_* SSL_* OPENSSL_* GO* CGO_* PKG_CONFIG* PYTHON* PYTEST_* VIRTUAL_ENV BASH_ENV", name)
}

// volatile has the variables that differ between two terminals, or two runs of a CI job. Each list counts only where
// its key is set, since elsewhere such a name may be an application's own. The key PATH stands for every machine.
// If a run may have read any variable, these count only if
// one of the project's files names them. Otherwise CI could never use the cache.
var volatile = map[string]string{
	"PATH": "SHLVL TERM TERM_* COLORTERM COLUMNS LINES WINDOWID TMUX TMUX_* STY SSH_AUTH_SOCK SSH_AGENT_PID SSH_CLIENT SSH_CONNECTION SSH_TTY " +
		"GPG_TTY XDG_SESSION_* XDG_VTNR DBUS_* VSCODE_* KITTY_* WEZTERM_* ALACRITTY_* KONSOLE_* GNOME_TERMINAL_* ITERM_* WT_SESSION " +
		"STARSHIP_* ATUIN_* HOSTNAME INVOCATION_ID JOURNAL_STREAM SYSTEMD_EXEC_PID MEMORY_PRESSURE_*",
	"GITHUB_ACTIONS":         "GITHUB_* RUNNER_* ACTIONS_*",
	"GITLAB_CI":              "CI_* GITLAB_* RUNNER_*",
	"CIRCLECI":               "CIRCLE_*",
	"BUILDKITE":              "BUILDKITE_*",
	"BITBUCKET_BUILD_NUMBER": "BITBUCKET_*",
	"JENKINS_URL":            "BUILD_ID BUILD_NUMBER BUILD_TAG BUILD_URL BUILD_DISPLAY_NAME EXECUTOR_NUMBER NODE_NAME RUN_* JENKINS_* GIT_COMMIT GIT_PREVIOUS_*",
	"SLURM_JOB_ID":           "SLURM_*",
}

func (w *world) isVolatile(name string) bool {
	for key, list := range volatile {
		if _, set := w.variables[key]; set && isIn(list, name) {
			return true
		}
	}
	return false
}

// volatileNames returns the volatile variables that a text names. One that ends in _ stands for all that start so.
func (w *world) volatileNames(text []byte) (names []string) {
	seen := map[string]bool{}
	for word := range bytes.FieldsFuncSeq(text, func(r rune) bool { return (r < 'A' || r > 'Z') && (r < '0' || r > '9') && r != '_' }) {
		if len(word) >= 3 && !seen[string(word)] {
			if seen[string(word)] = true; w.isVolatile(string(word)) {
				names = append(names, string(word))
			}
		}
	}
	return names
}

func standsFor(word, name string) bool {
	return word == name || strings.HasSuffix(word, "_") && strings.HasPrefix(name, word)
}

func (w *world) ofVariable(word string) string {
	return w.ofVariables(func(name string) bool { return standsFor(word, name) })
}

func (w *world) ofEnvironment() string {
	return w.ofVariables(func(name string) bool {
		return !w.isVolatile(name) || isIn("GITHUB_ACTIONS GITLAB_CI", name) || slices.ContainsFunc(w.mentioned, func(word string) bool { return standsFor(word, name) })
	})
}

func (w *world) ofVariables(counts func(name string) bool) string {
	var all []string
	for _, name := range slices.Sorted(maps.Keys(w.variables)) {
		if counts(name) {
			all = append(all, name, w.portable(w.variables[name]))
		}
	}
	return lang.Digest(all)
}
