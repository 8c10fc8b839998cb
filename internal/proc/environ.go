package proc

import (
	"slices"
	"strings"
)

// repositoryVariables make git use a given repository, whatever folder it runs in. Git sets some of
// them when it runs a hook. A test that inherited them would commit to the user's repository, and not
// to the one in its mirror.
var repositoryVariables = []string{
	"GIT_DIR", "GIT_COMMON_DIR", "GIT_WORK_TREE", "GIT_IMPLICIT_WORK_TREE", "GIT_PREFIX", "GIT_INDEX_FILE",
	"GIT_OBJECT_DIRECTORY", "GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_QUARANTINE_PATH", "GIT_NAMESPACE",
	"GIT_GRAFT_FILE", "GIT_SHALLOW_FILE", "GIT_CONFIG",
}

// LocatesRepository reports whether an entry of the environment, NAME=value, tells git where a
// repository or a part of one is. No process inherits such an entry; a Command's Env may pass it on.
func LocatesRepository(entry string) bool {
	name, _, _ := strings.Cut(entry, "=")
	return slices.Contains(repositoryVariables, name)
}
