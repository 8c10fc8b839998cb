package hooks

import (
	"os/exec"
	"testing"
)

func TestBranch(t *testing.T) {
	pushes := func(branch string) bool { return exec.Command("sh", "../scripts/branch.sh", branch).Run() == nil }
	if !pushes("topic") || pushes("main") {
		t.Error("only main is protected")
	}
	pushes("release")
}

func TestMessage(t *testing.T) {
	if exec.Command("sh", "-c", Message, "hook", "wip").Run() == nil {
		t.Error("wip was accepted")
	}
}
