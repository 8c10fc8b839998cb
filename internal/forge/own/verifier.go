package own

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/naysay/naysay/internal/config"
	"github.com/naysay/naysay/internal/detector"
	"github.com/naysay/naysay/internal/files/fspath"
	"github.com/naysay/naysay/internal/forge"
	"github.com/naysay/naysay/internal/proc"
	"github.com/naysay/naysay/internal/session"
	"github.com/naysay/naysay/internal/usage"
)

// Options prepares one of the project's verifiers to run in a mirror. verifier is a detector's name, or
// the path of a script or of a Go command.
func Options(ctx context.Context, sess *session.Session, inputs []string, verifier string) (o forge.Options, err error) {
	o = forge.Options{Inputs: inputs, Resealer: []string{}, Mirrored: true}
	d, err := ownVerifier(sess, verifier)
	if err != nil {
		return o, err
	}
	o.Verifier = detector.Verifier{Command: slices.Clone(d.Command), AcceptCodes: d.AcceptCodes, RefuseCodes: d.RefuseCodes}
	for i, input := range inputs {
		o.Inputs[i] = fspath.Relative(sess.Config.Root, sess.Named(input))
	}
	if sess.Dir = sess.Config.Root; d.Build == "" {
		return o, nil
	}
	program := filepath.Join(sess.NewFolder(), "verifier")
	for i, arg := range d.Command {
		o.Verifier.Command[i] = strings.ReplaceAll(arg, "{bin}", program)
	}
	_, err = sess.Procs.Output(ctx, proc.Command{Args: []string{"go", "build", "-buildvcs=false", "-o", program, d.Build}, Dir: sess.Dir})
	return o, err
}

var interpreters = map[string]string{".py": "python3", ".sh": "bash", ".js": "node", ".mjs": "node", ".cjs": "node"}

func ownVerifier(sess *session.Session, name string) (config.Detector, error) {
	if i := slices.IndexFunc(sess.Config.Detectors, func(d config.Detector) bool { return d.Name == name && d.Kind != config.Tests }); i >= 0 {
		return sess.Config.Detectors[i], nil
	}
	path := "./" + fspath.Relative(sess.Config.Root, sess.Named(name))
	switch info, err := os.Stat(sess.Named(name)); {
	case err == nil && info.IsDir():
		return config.Detector{Build: path, Command: []string{"{bin}", "{}"}}, nil
	case err == nil && interpreters[filepath.Ext(name)] != "":
		return config.Detector{Command: []string{interpreters[filepath.Ext(name)], path, "{}"}}, nil
	}
	return config.Detector{}, usage.Errorf("%q is neither a [[detector]] that takes inputs, a Python, shell or JavaScript file, nor the folder of a Go command", name).
		WithHint("name the verifier by its detector's name, or by its path")
}
