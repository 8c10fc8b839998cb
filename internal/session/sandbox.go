package session

import (
	"github.com/naysay/naysay/internal/sandbox"
	"github.com/naysay/naysay/internal/workspace"
)

// Contain gives a template a sandbox of its own. The caller must call done, which ends whatever still runs in
// the sandbox, and records its mode in the result.
func (s *Session) Contain(t *workspace.Template) (done func()) { return s.contain(t, false) }

func (s *Session) contain(t *workspace.Template, observe bool) (done func()) {
	allowed := s.own.Sandbox
	t.Sandbox = sandbox.New(sandbox.Options{
		Off: s.NoSandbox, Write: allowed.Write, Connect: allowed.Connect, Root: s.own.Root,
		Project: t.Root, Scratch: s.Temp, Dir: s.NewFolder(), Writable: t.Writable, Observe: observe,
	})
	return func() {
		t.Sandbox.Close()
		if s.Result.Sandbox == nil {
			s.Result.Sandbox = t.Sandbox.Record()
		}
	}
}
