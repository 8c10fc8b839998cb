package lang

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/naysay/naysay/internal/files/fspath"
	"github.com/naysay/naysay/internal/lang/probe"
	"github.com/naysay/naysay/internal/lang/probe/woven"
	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/proc"
	"github.com/naysay/naysay/internal/trial"
)

// A Run is a trial under way: its switch is set, and its plain edit made.
type Run struct {
	trial.Trial
	// SwitchPath is in the trial's Home, if it has one, under a name that woven code knows.
	SwitchPath string
	// Env is added to the environment, and Path goes in front of PATH.
	Env, Path []string
	// Ended is told of each process that the suite ran.
	Ended []func(pid int)

	stage *Stage
	sw    *probe.Switch
	log   *probe.Log
}

// Begin readies a trial of a suite that has so many tests with markers of their own. The caller must End it.
func (s *Stage) Begin(tr trial.Trial, markers int) (_ *Run, err error) {
	r := s.NewRun(tr)
	if r.SwitchPath = filepath.Join(tr.Home, "switch"); tr.Home == "" {
		r.SwitchPath = s.NewPath("s")
	}
	if err := s.EditMirror(tr); err != nil {
		return nil, err
	}
	for _, part := range s.parts {
		if part.Prepare == nil {
			continue
		}
		if err := part.Prepare(r); err != nil {
			return nil, err
		}
	}
	settings := s.settings(tr, markers)
	if r.sw, err = probe.Create(r.SwitchPath, settings); err != nil {
		return nil, err
	}
	if s.logs && tr.Home != "" {
		if r.log, err = probe.CreateLog(tr.Home, settings); err != nil {
			r.sw.Remove()
			return nil, err
		}
	}
	return r, nil
}

// End removes the switch. The mirror is restored before its next trial.
func (r *Run) End() {
	if r.sw != nil {
		r.sw.Remove()
	}
	if r.log != nil {
		r.log.Remove()
	}
	r.sw, r.log = nil, nil
}

func (s *Stage) settings(tr trial.Trial, markers int) probe.Settings {
	settings := probe.Settings{
		Modes: make([]byte, len(s.Mutants)), Tests: markers, Recording: tr.Record,
		CrashInTest: tr.Edit == trial.WovenCrash && len(tr.Mutants) == 0,
	}
	for i, m := range s.Mutants {
		if m.IsRefusal() {
			settings.Modes[i] = woven.Count
		} else if tr.Record && len(tr.Mutants) == 0 {
			settings.Modes[i] = woven.Watch
		}
	}
	for _, m := range tr.Mutants {
		settings.Modes[m] = woven.On
		if tr.Edit == trial.WovenCrash {
			settings.Modes[m] = woven.Crash
		}
	}
	settings.Modes = append(settings.Modes, slices.Repeat([]byte{woven.Watch}, len(s.loadedMarkers))...)
	return settings
}

// EditMirror makes a trial's plain edits, if it has any.
func (s *Stage) EditMirror(tr trial.Trial) error {
	files, err := s.EditedFiles(tr)
	for path, content := range files {
		err = cmp.Or(err, tr.Put(path, content))
	}
	return err
}

// Environ returns what a process of the trial has on top of naysay's own environment.
func (r *Run) Environ() []string {
	return append(slices.Clip(r.Env), "PATH="+strings.Join(slices.Concat(r.Path, r.stage.pathIn(r.Mirror)), string(os.PathListSeparator)))
}

// NewRun returns a run that has no switch, with some more variables.
func (s *Stage) NewRun(tr trial.Trial, env ...string) *Run {
	// A run in the subject's own folder must not refresh its index.
	return &Run{Trial: tr, stage: s, Env: append([]string{"GIT_OPTIONAL_LOCKS=0", "TMPDIR=" + tr.TempDir}, env...)}
}

// pathIn returns the folders of PATH for a mirror. With the project's own among them, a test would run the real script.
func (s *Stage) pathIn(mirror string) []string {
	dirs, root := slices.Clone(s.path), s.WorkTree(s.Root)
	for i, dir := range dirs {
		if mirror != "" && fspath.Within(root, dir) {
			dirs[i] = filepath.Join(mirror, dir[len(root):])
		}
	}
	return dirs
}

// LogPath returns the file to which code that cannot map memory adds its hits, or "" if there is no such code.
func (r *Run) LogPath() string {
	if r.log == nil {
		return ""
	}
	return r.log.Path()
}

// Tidy clears away what a process of the trial may have left outside it.
func (r *Run) Tidy(ended proc.Result) {
	for _, tidy := range r.Ended {
		tidy(ended.Pid)
	}
}

// Drain returns the mutants that have fired since it was last called. It needs Record.
func (r *Run) Drain() (map[int]int, error) {
	hits, err := r.sw.Drain()
	if err == nil && r.log != nil {
		maps.Copy(hits, r.log.Drain())
	}
	return r.WithoutLoadedMarkers(hits), err
}

// OfMutants takes the loadedMarkers out of some hits.
func (r *Run) WithoutLoadedMarkers(hits map[int]int) map[int]int {
	maps.DeleteFunc(hits, func(m, _ int) bool { return m >= len(r.stage.Mutants) })
	return hits
}

// Read returns what the probes say of the trial as a whole.
func (r *Run) Read() (*trial.Outcome, *probe.Reading, error) {
	reading, err := r.sw.Read()
	if err != nil {
		return nil, nil, err
	}
	if r.log != nil {
		r.log.Drain()
		maps.Copy(reading.Hits, r.log.Hits)
		maps.Copy(reading.Follows, r.log.Follows)
	}
	outcome := &trial.Outcome{Attached: reading.Attached}
	if reading.CodeLoaded {
		outcome.Loaded = []string{r.stage.CompiledIn}
	}
	for i, language := range r.stage.loadedMarkers {
		if reading.Hits[len(r.stage.Mutants)+i] > 0 {
			outcome.Loaded = append(outcome.Loaded, language)
		}
	}
	for _, test := range reading.Tests {
		r.WithoutLoadedMarkers(test.Hits)
	}
	outcome.Hits, outcome.Outside = r.WithoutLoadedMarkers(reading.Hits), r.WithoutLoadedMarkers(reading.Outside)
	outcome.Followers = slices.SortedFunc(maps.Keys(reading.Follows), func(a, b int) int { return cmp.Or(reading.Follows[a]-reading.Follows[b], a-b) })
	return outcome, reading, nil
}

// Kept is how much of each end of a trial's output is kept, and WitnessKept how much of that a witness has.
const Kept, WitnessKept = 32 << 10, 1 << 10

// Stopped returns the way of going red that a limit stands for.
func Stopped(ended proc.Result) (mutant.Failure, bool) {
	kind, ok := map[proc.Stop]mutant.Failure{proc.OutOfTime: mutant.Hang, proc.OutOfMemory: mutant.Memory}[ended.Stopped]
	return kind, ok
}

// searchPath returns the folders of PATH. Those that lead into root are free of links.
func searchPath(root string) []string {
	dirs := filepath.SplitList(os.Getenv("PATH"))
	for i, dir := range dirs {
		if real, err := filepath.EvalSymlinks(dir); err == nil && fspath.Within(root, real) {
			dirs[i] = real
		}
	}
	return dirs
}

// WithUserPaths rewrites the mirror's paths in some output as the project's own.
func (r *Run) WithUserPaths(text string) string {
	return strings.ReplaceAll(text, r.Mirror, r.stage.Root)
}
