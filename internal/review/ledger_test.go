package review

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/naysay/naysay/internal/checks/testtree"
)

// decided returns a ledger with one of each kind of entry.
func decided(t *testing.T) (l *Ledger, root string) {
	l = ledgerOf(t, seen{"a.example", "é <a>\u2028", high, true})
	must(t, says(l, l.findings[0], adjust(low, "")))
	_ = says(l, l.findings[0], "no")
	_, err := l.Decide(l.findings[0], "rejected", "me", "it is\nmeant")
	must(t, err)
	return l, filepath.Dir(l.dir)
}

func (l *Ledger) overwrite(t *testing.T, name, text string) {
	must(t, os.WriteFile(filepath.Join(l.dir, name), []byte(text), 0o600))
}

func TestAnEditedLedgerIsDetected(t *testing.T) {
	testtree.Long(t)
	l, root := decided(t)
	text := l.text()
	lines := slices.Collect(strings.Lines(text))
	edits := map[string]string{
		"":                                     "cut short",
		strings.Join(lines[:len(lines)-1], ""): "review.jsonl:7: the ledger has been cut short: review.head says that it had 7 entries",
		strings.TrimSpace(strings.Replace(text, "rejected", "accepted", 1)): "review.jsonl:7: the ledger has been edited",
		text[:len(text)/2]: "cut short",
		text + lines[6]:    "has been edited",
		lines[0] + lines[2] + lines[1] + strings.Join(lines[3:], ""): "review.jsonl:2: the ledger has been edited",
		strings.Join(lines[1:], ""):                                  "review.jsonl:1: the ledger has been edited",
		text + "<<<<<<< HEAD\n":                                      "merge conflict",
		"{\x00\"\x00\n":                                              "UTF-16",
	}
	for i := range len(text) - 1 {
		edits[text[:i]+string(text[i]^1)+text[i+1:]] = "ledger-edited"
	}
	for edited, want := range edits {
		l.overwrite(t, ledgerFile, edited)
		_, err := Open(root, ".")
		failsWith(t, err, want)
	}
	must(t, os.Remove(l.path()))
	_, err := Open(root, ".")
	failsWith(t, err, "cut short")
}

func TestAChainMadeAnewIsDetected(t *testing.T) {
	for want, entries := range map[string][]string{
		"is not the one that review.head names": slices.Repeat([]string{`{"format":"naysay.ledger/1"`}, 7),
		"does not say that this is a ledger":    {`{"imported":"x"`},
		"this naysay reads naysay.ledger/1":     {`{"format":"naysay.ledger/1"`, `{"format":"naysay.ledger/2"`},
		"the entry cannot be used":              {`{"format":"naysay.ledger/1"`, `{"imported":true`},
		"a key that this naysay does not know":  {`{"format":"naysay.ledger/1"`, `{"accepted":true`},
		"no earlier entry has":                  {`{"format":"naysay.ledger/1"`, `{"verdict":{"finding_id":"x"}`},
		"a decision with no actor":              {`{"format":"naysay.ledger/1"`, `{"capture":{}`, `{"finding":{}`, `{"decision":{"decision":"accepted"}`},
	} {
		l, root := decided(t)
		c, text := chain{}, ""
		for _, start := range entries {
			c.hashes = append(c.hashes, c.link([]byte(start)))
			text += start + hashKey + c.head() + hashEnd + "\n"
		}
		l.overwrite(t, ledgerFile, text)
		_, err := Open(root, ".")
		failsWith(t, err, want)
	}
}

func TestALedgerAsGitAndEditorsSaveIt(t *testing.T) {
	l, root := decided(t)
	text, state := l.text(), l.state()
	head, _ := os.ReadFile(filepath.Join(l.dir, headFile))
	for _, save := range []func(string) string{
		func(s string) string { return "\ufeff" + strings.ReplaceAll(s, "\n", "\r\n") }, strings.TrimSpace, func(s string) string { return s + "\n" },
	} {
		l.overwrite(t, ledgerFile, save(text))
		l.overwrite(t, headFile, save(string(head)))
		saved := opened(t, root)
		if saved.state() != state || saved.Warnings != nil {
			t.Error(saved.state(), saved.Warnings)
		}
		_, err := saved.Decide(saved.findings[0], "accepted", "me", "why")
		if must(t, err); !strings.HasPrefix(saved.text(), save(text)) || opened(t, root).state() != saved.state() {
			t.Error(saved.text())
		}
	}
	l.overwrite(t, headFile, "nonsense")
	_, err := Open(root, ".")
	failsWith(t, err, "review.head cannot be read")
	must(t, os.Remove(filepath.Join(l.dir, headFile)))
	if warnings := opened(t, root).Warnings; len(warnings) != 1 || !strings.Contains(warnings[0], "review.head is missing") {
		t.Error(warnings)
	}
}

func TestAWriteThatIsCutAtAnyByteLosesNothingElse(t *testing.T) {
	l, root := decided(t)
	before, more := l.text(), capturesOf(seen{"b.example", "é", low, true})
	head, _ := os.ReadFile(filepath.Join(l.dir, headFile))
	imported(t, l, more, noSources)
	after, state := l.text(), l.state()
	for cut := len(before); cut <= len(after); cut += 1 + min(6, strings.IndexByte(after[cut:]+"\n", '\n')/2) {
		l.overwrite(t, ledgerFile, after[:cut])
		l.overwrite(t, headFile, string(head))
		survivor := opened(t, root)
		whole := after[cut-1] == '\n' || after[cut] == '\n'
		if imported(t, opened(t, root), more, noSources); whole != (survivor.Warnings == nil) || whole == strings.Contains(l.text(), `"torn"`) {
			t.Fatalf("cut at %d: %v\n%s", cut, survivor.Warnings, l.text())
		}
		if mended := opened(t, root); mended.state() != state || mended.Warnings != nil || !strings.HasPrefix(mended.text(), before) {
			t.Fatalf("cut at %d: %v\n%s", cut, mended.Warnings, mended.text())
		}
	}
	// Here the head was already written, so the loss cannot be explained by a killed process.
	l.overwrite(t, headFile, string(head))
	l.overwrite(t, ledgerFile, before[:len(before)-9])
	if warnings := opened(t, root).Warnings; len(warnings) != 1 || !strings.Contains(warnings[0], "restore it from git") {
		t.Error(warnings)
	}
}

// TestMain lets the test binary act as a child process that writes entries and reports each one.
func TestMain(m *testing.M) {
	root := os.Getenv("LEDGER_WRITER")
	if root == "" {
		os.Exit(m.Run())
	}
	l, err := Open(root, ".")
	for i := 0; err == nil && i < 10_000; i++ {
		reason := fmt.Sprint(os.Getpid(), "/", i)
		if _, err = l.Decide(l.findings[0], "needs_review", strings.Repeat("me", 10_000), reason); err == nil {
			fmt.Println(reason)
		}
	}
	fmt.Println(err)
}

func TestTwoWritersThatAreKilled(t *testing.T) {
	l, root := decided(t)
	var written []string
	for range 3 {
		var writers []*exec.Cmd
		var outputs []*bufio.Scanner
		for range 2 {
			writer := exec.Command(os.Args[0])
			writer.Env = append(os.Environ(), "LEDGER_WRITER="+root)
			output, _ := writer.StdoutPipe()
			must(t, writer.Start())
			writers, outputs = append(writers, writer), append(outputs, bufio.NewScanner(output))
		}
		for i := 0; i < 20 && outputs[i%2].Scan(); i++ {
			written = append(written, outputs[i%2].Text())
		}
		for _, writer := range writers {
			_ = writer.Process.Kill()
			_ = writer.Wait()
		}
	}
	l = opened(t, filepath.Dir(l.dir))
	for _, reason := range written {
		if !slices.ContainsFunc(l.findings[0].Decisions, func(d Decision) bool { return d.Reason == reason }) || len(written) != 60 {
			t.Fatalf("%.200s is not in the ledger, of %d", reason, len(written))
		}
	}
}

func TestALedgerIsNeverWrittenThroughALink(t *testing.T) {
	for _, name := range []string{"", ledgerFile, headFile} {
		root, target := t.TempDir(), t.TempDir()
		l := opened(t, root)
		if name != "" {
			must(t, os.Mkdir(l.dir, 0o700))
			target = filepath.Join(target, "precious")
		}
		must(t, os.Symlink(target, filepath.Join(l.dir, name)))
		_, err := l.Import(&Batch{})
		failsWith(t, err, "is a link")
		_, err = Open(root, ".")
		failsWith(t, err, "is a link")
	}
}

func TestAFailedWriteIsAnError(t *testing.T) {
	l, _ := decided(t)
	if err := l.update(func(p *transaction) { p.add(entry{Fix: &fix{FindingID: "none"}}) }); err == nil || strings.Contains(l.text(), "none") {
		t.Error(err, l.text())
	}
	err := l.update(func(p *transaction) {
		p.add(entry{Imported: "x"})
		head := filepath.Join(l.dir, headFile)
		must(t, errors.Join(os.Remove(head), os.Mkdir(head, 0o700)))
	})
	if !errors.Is(err, syscall.EISDIR) {
		t.Error(err)
	}
}

func TestMergeJoinsTwoBranches(t *testing.T) {
	base := capturesOf(seen{"a.example", "a", high, true}, seen{"a.example", "b", high, true})
	ours, theirs := opened(t, t.TempDir()), opened(t, t.TempDir())
	for _, l := range []*Ledger{ours, theirs} {
		imported(t, l, base, noSources)
		must(t, says(l, l.findings[0], adjust(critical, proof)))
	}
	must(t, errors.Join(says(ours, ours.findings[1], verdict(reject)), says(theirs, theirs.findings[1], adjust(low, "")), says(theirs, theirs.findings[0], verdict(accept))))
	_ = says(theirs, theirs.findings[0], "no")
	for _, text := range []string{sweepOf(survivor("aa", "survived")), sweepOf(survivor("aa", "caught")), sarifOf(`{"message":{"text":"thin"}}`)} {
		imported(t, theirs, text, noSources)
	}
	_, err := theirs.Decide(theirs.findings[0], "accepted", "them", "why")
	must(t, errors.Join(err, theirs.update(func(p *transaction) {
		p.add(entry{Finding: &Claim{ID: "planted", CaptureID: theirs.findings[0].CaptureID, Quote: "not there"}})
		p.add(entry{Decision: &Decision{"planted", Accepted, "", "them", "why"}})
	})))
	done, err := ours.Merge("theirs", []byte(theirs.text()))
	if must(t, err); done.Added != 2 || done.Merged != 2 || done.Fixed != 1 || len(done.Refused) != 2 || len(ours.refusals) != 3 || ours.findings[1].Severity != high || *ours.findings[0].Decision != Accepted {
		t.Error(done, ours.state(), ours.refusals)
	}
	merged := ours.text()
	if _, err = ours.Merge("theirs", []byte(theirs.text())); err != nil || ours.text() != merged {
		t.Error(err, ours.text())
	}
	_, err = ours.Merge("theirs", []byte(strings.Replace(theirs.text(), "them", "us", 1)))
	failsWith(t, err, "has been edited")
	_, err = ours.Merge("theirs", nil)
	failsWith(t, err, "has no entries")
	ours.overwrite(t, ledgerFile, merged+"edited\n")
	_, err = ours.Merge("theirs", []byte(theirs.text()))
	failsWith(t, err, "review.jsonl")
}

func TestMergeLosesNoDecisionAndSettlesNoConflict(t *testing.T) {
	for _, c := range []struct{ both, ours, theirs, want string }{
		{theirs: "accepted rejected accepted", want: "accepted 3 0"},
		{both: "accepted", theirs: "rejected", want: "rejected 2 0"},
		{ours: "accepted", theirs: "rejected", want: "needs_review 3 1"},
		{both: "rejected", ours: "accepted", want: "accepted 2 0"},
	} {
		var ledgers []*Ledger
		for _, words := range []string{c.ours, c.theirs} {
			l, f := single(t, high, true)
			for word := range strings.FieldsSeq(c.both + " " + words) {
				_, err := l.Decide(f, word, "me", "why")
				must(t, err)
			}
			ledgers = append(ledgers, l)
		}
		done, err := ledgers[0].Merge("theirs", []byte(ledgers[1].text()))
		_, again := ledgers[0].Merge("theirs", []byte(ledgers[1].text()))
		must(t, errors.Join(err, again))
		if f := ledgers[0].findings[0]; fmt.Sprint(*f.Decision, " ", len(f.Decisions), len(done.Conflicts)) != c.want {
			t.Errorf("%+v: %s", c, ledgers[0].state())
		}
	}
}

func FuzzLedger(f *testing.F) {
	f.Add(`"format":"naysay.ledger/1"` + "\n" + `"capture":{}` + "\n" + `"finding":{"host":"a"}` + "\n" + `"verdict":{"verdict":"reject"},"fix":{}`)
	f.Fuzz(func(t *testing.T, entries string) {
		l := &Ledger{chain: chain{State: newState()}}
		for members := range strings.SplitSeq(entries, "\n") {
			_ = l.readLine([]byte("{" + members + hashKey + l.link([]byte("{"+members)) + hashEnd))
		}
		r := NewResult()
		l.Fill(r)
		for _, f := range r.Findings {
			if l.Capture(f) == nil {
				t.Errorf("%+v has no capture", f)
			}
		}
	})
}
