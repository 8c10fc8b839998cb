package command

import (
	"strings"
	"testing"
)

func TestSummaries(t *testing.T) {
	const skipped, passed, failed, unknown = "skipped", "passed", "failed", "unknown"
	for output, want := range map[string]string{
		"======= 2 skipped in 0.01s =======":                           skipped,
		"2 skipped, 1 xfailed, 1 warning in 0.01s":                     skipped,
		"tests/test_a.py ss      [100%]":                               skipped,
		"tests/test_a.py s.      [100%]\n1 passed, 1 skipped in 0.02s": passed,
		"1 failed, 1 passed in 0.02s":                                  failed,
		"ss\nRan 2 tests in 0.000s\n\nOK (skipped=2)":                  skipped,
		"Ran 0 tests in 0.000s\n\nOK":                                  skipped,
		"s.\nRan 1 test in 0.000s\n\nOK (skipped=1)":                   passed,
		"Ran 3 tests in 0.000s\n\nOK (skipped=1)":                      passed,
		"Ran 1 test in 0.000s\n\nFAILED (failures=1)":                  failed,
		"  0 passing (2ms)\n  3 pending":                               skipped,
		"  1 passing (2ms)\n  3 pending":                               passed,
		"  1 passing (2ms)\n  1 failing":                               failed,
		`    "passes": 0,` + "\n" + `    "pending": 2,`:                skipped,
		"Test Suites: 1 passed, 1 total\nTests:  2 skipped, 2 total":   skipped,
		"Tests:       1 skipped, 1 passed, 2 total":                    passed,
		"      Tests  2 skipped (2)":                                   skipped,
		"      Tests  1 failed | 1 passed (2)":                         failed,
		"  Total:     0\n  Passed:    0\n  Skipped:   1":               skipped,
		"  Total:     1\n  Passed:    1\n  Skipped:   1":               passed,
		"  2 tests skipped":                                            skipped,
		"  1 test passed\n  2 tests skipped":                           passed,
		"2 specs, 0 failures, 2 pending specs":                         skipped,
		"3 examples, 0 failures, 2 pending":                            passed,
		"2 runs, 0 assertions, 0 failures, 0 errors, 2 skips":          skipped,
		"3 tests, 1 failure":                                           failed,
		"test result: ok. 0 passed; 0 failed; 2 ignored; 0 measured":   skipped,
		"[INFO] Tests run: 2, Failures: 0, Errors: 0, Skipped: 2":      skipped,
		"ok 1 - a suite\n# pass 0\n# fail 0\n# skipped 2":              skipped,
		"ℹ pass 2\nℹ fail 0\nℹ skipped 1":                              passed,
		"# { total: 2, pass: 0, skip: 2 }":                             skipped,
		"1..2\nok 1 a # skip no database\nok 2 b # SKIP":               skipped,
		"1..2\nok 1 a # skip\nok 2 b":                                  passed,
		"ok 1 a\nnot ok 2 b":                                           failed,
		"--- PASS: TestA (0.00s)\n    --- SKIP: TestA/b (0.00s)":       skipped,
		"--- PASS: TestA (0.00s)\n--- SKIP: TestAB (0.00s)":            passed,
		"--- SKIP: TestA (0.00s)\n--- PASS: TestB (0.00s)":             passed,
		"ok  \tm\t0.002s [no tests to run]":                            skipped,
		"FAIL\tm\t0.002s":                                              failed,
		"2 skipped in 0.01s\n  4 passing (2ms)":                        passed,
		"FAIL\tm [build failed]\nall 3 checks are fine":                unknown,
	} {
		s := &summary{}
		for line := range strings.SplitSeq(output, "\n") {
			s.read(line)
		}
		got := unknown
		switch {
		case s.failed():
			got = failed
		case s.nonePassed() != "":
			got = skipped
		case s.totals.passed || s.points.passed || s.goParent != "":
			got = passed
		}
		if got != want {
			t.Errorf("%q: got %s, want %s", output, got, want)
		}
	}
}
