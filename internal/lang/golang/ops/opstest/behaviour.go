package opstest

import (
	"bytes"
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"time"

	"github.com/naysay/naysay/internal/lang/golang/site"
	"github.com/naysay/naysay/internal/lang/probe"
	"github.com/naysay/naysay/internal/lang/probe/woven"
	"github.com/naysay/naysay/internal/proc"
)

// A driver is one program that holds every form of the packages that can be
// run, so that there is one link in all. Its argument picks the form.
type driver struct {
	*fixture
	files          overlay
	imports, cases strings.Builder
	binary         string
}

// checkBehaviour runs the packages that have a Main, given their woven files.
func (f *fixture) checkBehaviour(files overlay) {
	d := &driver{fixture: f, files: files, binary: filepath.Join(f.TempDir(), "driver")}
	var checks []func()
	for _, p := range f.packages {
		if p.Types.Scope().Lookup("Main") != nil {
			checks = append(checks, d.include(p))
		}
	}
	if len(checks) == 0 {
		return
	}
	files[filepath.Join(f.tool.Dir, "_driver", "main.go")] = fmt.Appendf(nil,
		"package main\nimport \"os\"\n%sfunc main() {\nswitch os.Args[1] {\n%s}\n}\n", &d.imports, &d.cases)
	f.must(f.build(files, "-ldflags=-s -w", "-o", d.binary, f.packages[0].Module.Path+"/_driver"))
	for _, check := range checks {
		check()
	}
}

// include adds the forms of p, and returns what checks them once they are built.
func (d *driver) include(p *site.Package) func() {
	weave, original := d.link(p.ImportPath), d.copyOf(p, nil)
	plain := map[*found]string{}
	for _, m := range d.mutants {
		if m.file.Package == p && !m.unwoven {
			plain[m] = d.copyOf(p, m)
		}
	}
	return func() {
		before, _ := d.run(original, nil)
		if got, _ := d.run(weave, nil); got != before {
			d.Errorf("%s: with no mutant on, the weave differs from the original: %s", p.ImportPath, difference(got, before))
		}
		for m, form := range plain {
			edited, _ := d.run(form, nil)
			switch got, fired := d.run(weave, m); {
			case got != edited:
				d.Errorf("%s: %s differs from its plain edit when woven: %s", m.Place(), m.Operator, difference(got, edited))
			case !fired || edited == before:
				d.Errorf("%s: Main does not show %s at work (fired: %t)", m.Place(), m.Operator, fired)
			}
		}
	}
}

// link makes a package's Main one of the driver's forms, and names that form.
func (d *driver) link(importPath string) string {
	name := fmt.Sprint("form", d.imports.Len())
	fmt.Fprintf(&d.imports, "import %s %q\n", name, importPath)
	fmt.Fprintf(&d.cases, "case %q: %[1]s.Main()\n", name)
	return name
}

// copyOf adds an unwoven copy of p, with m's plain edit if there is an m.
func (d *driver) copyOf(p *site.Package, m *found) string {
	folder := "_original"
	if m != nil {
		folder = fmt.Sprint("_plain", m.number)
	}
	for _, file := range p.Files {
		content := file.Bytes
		if m != nil && m.file == file.File {
			content = m.Apply(content)
		}
		d.files[filepath.Join(p.Dir, folder, filepath.Base(file.Path))] = content
	}
	return d.link(p.ImportPath + "/" + folder)
}

// run returns what a form prints and how it exits, with one mutant on or none.
func (d *driver) run(form string, on *found) (transcript string, fired bool) {
	modes := bytes.Repeat([]byte{woven.Count}, len(d.mutants))
	if on != nil {
		modes[on.number] = woven.On
	}
	path := d.binary + ".switch"
	s, err := probe.Create(path, probe.Settings{Modes: modes})
	d.must(err)
	defer s.Remove()
	var out bytes.Buffer
	result, err := d.tool.Procs.Run(d.Context(), proc.Command{
		Args: []string{d.binary, form}, Env: []string{switchVariable + "=" + path},
		Output: &out, Errors: io.Discard, Limits: proc.Limits{Time: time.Minute},
	})
	d.must(err)
	reading, err := s.Read()
	d.must(err)
	return out.String() + result.State, on != nil && reading.Hits[on.number] > 0
}

// difference shows the first line on which two outputs differ.
func difference(got, want string) string {
	a, b := strings.Split(got, "\n"), strings.Split(want, "\n")
	i := 0
	for i < len(a)-1 && i < len(b)-1 && a[i] == b[i] {
		i++
	}
	return fmt.Sprintf("line %d is %q, not %q", i+1, a[i], b[i])
}
