package lang

import (
	"bytes"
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

// A Run is a trial in progress: its switch is set, and its plain edit is made.
type Run struct {
	trial.Trial
	// SwitchPath is the switch's file. In a mirror it has a fixed name in the workspace's Home, where woven
	// code looks for it.
	SwitchPath string
	// Env is added to the environment, and Path goes in front of PATH.
	Env, Path []string
	// Ended has clean-up functions, which CleanUp calls for each process that the suite ran.
	Ended []func(pid int)
	// Marked has the markers that were hit, other than loaded markers. Read sets it.
	Marked []int

	stage *Stage
	sw    *probe.Switch
	log   *probe.Log
}

// Begin sets up a trial. markers is the number of the suite's tests that mark their own start in the
// switch, as Go's do. The caller must call End.
func (s *Stage) Begin(tr trial.Trial, markers int) (_ *Run, err error) {
	r := s.NewRun(tr)
	if r.SwitchPath = filepath.Join(tr.Home, "switch"); tr.Home == "" {
		r.SwitchPath = r.NewPath("s")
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

// Peek returns a function that reads the switch while the trial runs. That returns nil once the run has ended.
func (r *Run) Peek() func() *probe.Reading {
	sw := r.sw
	return func() *probe.Reading {
		reading, _ := sw.Read() // a closed file is the only cause of an error
		return reading
	}
}

// NewPath returns an unused path that the run's processes may write to.
func (r *Run) NewPath(prefix string) string {
	return filepath.Join(r.Box.Dir, filepath.Base(r.stage.NewPath(prefix+"-")))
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
		Modes: slices.Clone(s.modes), Tests: markers, Recording: tr.Record,
		CrashInTest: tr.Edit == trial.WovenCrash && len(tr.Mutants) == 0,
	}
	if tr.Record && len(tr.Mutants) == 0 {
		settings.Modes = bytes.ReplaceAll(settings.Modes, []byte{woven.Idle}, []byte{woven.Watch})
	}
	for _, m := range tr.Mutants {
		settings.Modes[m] = woven.On
		if tr.Edit == trial.WovenCrash {
			settings.Modes[m] = woven.Crash
		}
	}
	settings.Modes = append(settings.Modes, slices.Repeat([]byte{woven.Watch}, s.markers)...)
	return settings
}

// modesOf returns the modes that mutants have when they are not on. Refusals are always counted, to find what masks
// a survivor.
func modesOf(mutants []*mutant.Mutant) []byte {
	modes := make([]byte, len(mutants))
	for i, m := range mutants {
		if m.IsRefusal() {
			modes[i] = woven.Count
		}
	}
	return modes
}

// EditMirror makes a trial's plain edits, if it has any.
func (s *Stage) EditMirror(tr trial.Trial) error {
	files, err := s.EditedFiles(tr)
	for path, content := range files {
		err = cmp.Or(err, tr.Put(path, content))
	}
	return err
}

// Environ returns the variables to add to naysay's own environment for a process of the trial.
func (r *Run) Environ() []string {
	return append(slices.Clip(r.Env), "PATH="+strings.Join(slices.Concat(r.Path, r.stage.pathIn(r.Mirror)), string(os.PathListSeparator)))
}

// NewRun returns a run that has no switch, as for a build step. env has extra variables.
func (s *Stage) NewRun(tr trial.Trial, env ...string) *Run {
	// Without GIT_OPTIONAL_LOCKS=0, a test that runs git in the user's own folder could rewrite the index.
	return &Run{Trial: tr, stage: s, Env: append([]string{"GIT_OPTIONAL_LOCKS=0", "TMPDIR=" + tr.TempDir}, env...)}
}

// pathIn returns the folders of PATH, with those inside the project moved to the mirror. Otherwise a test
// would run the user's unmutated script.
func (s *Stage) pathIn(mirror string) []string {
	dirs, root := slices.Clone(s.path), s.WorkTree(s.Root)
	for i, dir := range dirs {
		if mirror != "" && fspath.Within(root, dir) {
			dirs[i] = filepath.Join(mirror, dir[len(root):])
		}
	}
	return dirs
}

// LogPath returns the path of the hit log (see [probe.Log]), or "" if no language in the stage uses one.
func (r *Run) LogPath() string {
	if r.log == nil {
		return ""
	}
	return r.log.Path()
}

// CleanUp removes what a finished process of the trial may have left outside the workspace.
func (r *Run) CleanUp(ended proc.Result) {
	for _, tidy := range r.Ended {
		tidy(ended.Pid)
	}
}

// Drain returns the mutants that have fired since it was last called. The trial must have Record set.
func (r *Run) Drain() (map[int]int, error) {
	hits, err := r.sw.Drain()
	if err == nil && r.log != nil {
		maps.Copy(hits, r.log.Drain())
	}
	return r.WithoutMarkers(hits), err
}

// WithoutMarkers deletes the markers from hits, which leaves only mutants, and returns the
// same map.
func (r *Run) WithoutMarkers(hits map[int]int) map[int]int {
	maps.DeleteFunc(hits, func(m, _ int) bool { return m >= len(r.stage.Mutants) })
	return hits
}

// Read returns what the switch and the hit log recorded over the whole trial.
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
	r.Marked = nil
	for number := range reading.Hits {
		if language, loads := r.stage.loadedMarkers[number]; loads {
			outcome.Loaded = append(outcome.Loaded, language)
		} else if number >= len(r.stage.Mutants) {
			r.Marked = append(r.Marked, number)
		}
	}
	for _, test := range reading.Tests {
		r.WithoutMarkers(test.Hits)
	}
	outcome.Hits, outcome.Outside = r.WithoutMarkers(reading.Hits), r.WithoutMarkers(reading.Outside)
	outcome.Followers = slices.SortedFunc(maps.Keys(reading.Follows), func(a, b int) int { return cmp.Or(reading.Follows[a]-reading.Follows[b], a-b) })
	return outcome, reading, nil
}

// Kept is the number of bytes kept from each end of a trial's output. WitnessKept is the same for a
// witness.
const Kept, WitnessKept = 32 << 10, 1 << 10

// Stopped reports whether a time or memory limit ended a process, and which kind of failure that is.
func Stopped(ended proc.Result) (mutant.Failure, bool) {
	kind, ok := map[proc.Stop]mutant.Failure{proc.OutOfTime: mutant.Hang, proc.OutOfMemory: mutant.Memory}[ended.Stopped]
	return kind, ok
}

// searchPath returns the folders of PATH. Links are resolved in those that lead into root.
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
