package app

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/naysay/naysay/internal/config"
	"github.com/naysay/naysay/internal/detector"
	"github.com/naysay/naysay/internal/forge"
	"github.com/naysay/naysay/internal/proc"
	"github.com/naysay/naysay/internal/scratch"
	"github.com/naysay/naysay/internal/usage"
)

// ForgeOwn lies to a verifier of the project's own: a detector, by its name, or a script or a Go
// command, by its path. That runs in a mirror. It takes no command from its caller, and signs nothing.
func ForgeOwn(ctx context.Context, request Request, inputs []string, verifier string) (*forge.Result, error) {
	return forgeWith(ctx, request, func(ctx context.Context, j *job) (o forge.Options, err error) {
		o = forge.Options{Inputs: inputs, Resealer: []string{}}
		d, err := j.ownVerifier(verifier)
		if err != nil {
			return o, err
		}
		o.Verifier = detector.Verifier{Command: slices.Clone(d.Command), AcceptCodes: d.AcceptCodes, RefuseCodes: d.RefuseCodes}
		for i, input := range inputs {
			o.Inputs[i] = config.Relative(j.config.Root, j.named(input))
		}
		snapshot, err := scratch.Snap(j.config.Root, nil, string(j.temp), cacheDir())
		var mirror *scratch.Mirror
		if err == nil {
			mirror, err = j.temp.Mirror(snapshot, j.newFolder())
		}
		if err == nil {
			o.Out, j.Dir, err = findingsFolder(j.config.Root, o), mirror.Root, mirror.Restore()
		}
		if err != nil || d.Build == "" {
			return o, err
		}
		program := filepath.Join(j.newFolder(), "verifier")
		for i, arg := range d.Command {
			o.Verifier.Command[i] = strings.ReplaceAll(arg, "{bin}", program)
		}
		_, err = j.procs.Output(ctx, proc.Command{Args: []string{"go", "build", "-buildvcs=false", "-o", program, d.Build}, Dir: j.Dir})
		return o, err
	})
}

var interpreters = map[string]string{".py": "python3", ".sh": "bash", ".js": "node", ".mjs": "node", ".cjs": "node"}

func (j *job) ownVerifier(name string) (config.Detector, error) {
	if i := slices.IndexFunc(j.config.Detectors, func(d config.Detector) bool { return d.Name == name && d.Kind != config.Tests }); i >= 0 {
		return j.config.Detectors[i], nil
	}
	path := "./" + config.Relative(j.config.Root, j.named(name))
	switch info, err := os.Stat(j.named(name)); {
	case err == nil && info.IsDir():
		return config.Detector{Build: path, Command: []string{"{bin}", "{}"}}, nil
	case err == nil && interpreters[filepath.Ext(name)] != "":
		return config.Detector{Command: []string{interpreters[filepath.Ext(name)], path, "{}"}}, nil
	}
	return config.Detector{}, usage.Errorf("%q is neither a [[detector]] that takes inputs, a Python, shell or JavaScript file, nor the folder of a Go command", name).
		WithHint("name the verifier by its detector's name, or by its path")
}
