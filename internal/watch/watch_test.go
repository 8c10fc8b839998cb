package watch

import (
	"context"
	"errors"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/naysay/naysay/internal/usage"
)

func TestAMissingFolderIsRefused(t *testing.T) {
	root := filepath.Join(t.TempDir(), "gone")
	err := Run(t.Context(), Tree{Root: root}, func(context.Context, []string) error { return errors.New("the work ran") })
	if err == nil || !strings.HasPrefix(err.Error(), root+" cannot be watched: ") {
		t.Errorf("got %v", err)
	}
}

func TestTheSystemsLimitGetsAHint(t *testing.T) {
	for cause, hinted := range map[error]bool{syscall.ENOSPC: true, syscall.EMFILE: true, syscall.EIO: false} {
		if mistake, _ := errors.AsType[*usage.Error](refusal("dir", cause)); strings.Contains(mistake.Hint, "max_user_watches") != hinted {
			t.Errorf("%v: got the hint %q", cause, mistake.Hint)
		}
	}
}
