package main

import (
	"bufio"
	"context"
	"flag"
	"fmt"
	"maps"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"time"
)

func watchCommand(flags *flag.FlagSet) runFunc {
	seed := flags.Uint64("seed", 1, "seed for the tests to copy")
	most := flags.Float64("max", 0, "fail if a new test's verdict takes more than this many `cycles`")

	var w watcher
	measure := cycleCommand(flags, func(ctx context.Context, ed editor) ([]timing, error) {
		return []timing{{"new test, in watch", w.newTest, *most}}, w.start(ctx, ed.lab, *seed)
	})
	return func(ctx context.Context, b *bench, subjects []subject) error {
		defer w.stop()
		return measure(ctx, b, subjects)
	}
}

// A watcher is a running naysay watch.
type watcher struct {
	box     sandbox
	changer *changer
	process *exec.Cmd
	output  *bufio.Scanner
}

func (w *watcher) start(ctx context.Context, l *lab, seed uint64) (err error) {
	if w.box, err = newRepository(ctx, l, "watched"); err != nil {
		return err
	}
	cold, err := w.box.invoke(ctx, "sweep", l.bench.ops)
	if err != nil {
		return err
	}
	if w.changer, err = newChanger(maps.Clone(l.source), cold, seed); err != nil {
		return err
	}
	binary, err := l.bench.binary(ctx)
	if err != nil {
		return err
	}
	args := slices.Concat([]string{"watch", "-j", strconv.Itoa(l.bench.jobs)}, l.patterns())
	if l.bench.ops != "" {
		args = append(args, "--ops="+l.bench.ops)
	}
	process := exec.CommandContext(ctx, binary, append(args, l.sweepArgs()...)...)
	process.Dir, process.Cancel = w.box.dir, func() error { return interruptGroup(process.Process) }
	process.Env = append(process.Environ(), w.box.env()...)
	ownGroup(process)
	output, err := process.StdoutPipe()
	if err != nil {
		return err
	}
	process.Stderr = process.Stdout
	if err := process.Start(); err != nil {
		return err
	}
	w.process, w.output = process, bufio.NewScanner(output)
	_, err = w.await("watching for saves")
	return err
}

// await returns the next line that holds a text.
func (w *watcher) await(text string) (string, error) {
	var lines []string
	for w.output.Scan() {
		if lines = append(lines, w.output.Text()); strings.Contains(w.output.Text(), text) {
			return w.output.Text(), nil
		}
		if strings.Contains(w.output.Text(), "no score (") {
			break
		}
	}
	return "", fmt.Errorf("naysay watch did not say %q:\n%s", text, strings.Join(lines, "\n"))
}

// newTest times the way from saving a new test to the line that sums up its sweep. The test then stays.
func (w *watcher) newTest(context.Context) (time.Duration, error) {
	c, err := w.changer.newTest()
	if err != nil {
		return 0, err
	}
	began := time.Now()
	if err := w.box.edit(c.file, c.data); err != nil {
		return 0, err
	}
	line, err := w.await(" closed, ")
	elapsed := time.Since(began)
	w.box.lab.logf("%s: %s", c.about, strings.Join(strings.Fields(line), " "))
	saved := w.changer.source[c.file]
	saved.data = c.data
	w.changer.source[c.file] = saved
	return elapsed, err
}

func (w *watcher) stop() {
	if w.process != nil {
		_ = interruptGroup(w.process.Process)
		_ = w.process.Wait()
	}
}
