package sandbox_test

import (
	"testing"

	"github.com/naysay/naysay/internal/proc"
	"github.com/naysay/naysay/internal/sandbox"
	"github.com/naysay/naysay/internal/workspace/workspacetest"
)

// BenchmarkTrial measures all that a worker does for a trial that does next to nothing.
func BenchmarkTrial(b *testing.B) {
	for _, mode := range []struct{ name, landlock string }{{"off", ""}, {"default", ""}, {"landlock", "99"}} {
		for name, script := range map[string]string{"idle": "", "100 writes": `i=0; while [ $i -lt 100 ]; do : >a; i=$((i+1)); done`, "a write in HOME": `: >~/new`} {
			b.Run(mode.name+"/"+name, func(b *testing.B) {
				b.Setenv(sandbox.LandlockVariable, mode.landlock)
				b.Setenv("HOME", b.TempDir())
				template := workspacetest.Template(b, b.TempDir(), sandbox.Options{Off: mode.name == "off"})
				w, err := template.NewMirror(template.Sandbox.NewBox(workspacetest.Folder(template, "w")), "m", false)
				for err == nil && b.Loop() {
					if err = w.Restore(); err == nil {
						_, err = w.Exec(b.Context(), proc.Command{Args: []string{"/bin/sh", "-c", script}, Dir: w.Mirror})
					}
					_, _ = w.Box.EndTrial(false)
				}
				if err != nil {
					b.Fatal(err)
				}
			})
		}
	}
}
