package command

import (
	"regexp"
	"strconv"
	"strings"
)

// A summary is what the usual test runners printed about their tests, line by line.
// It never decides red or green; the exit status does.
type summary struct {
	totals tally
	// points are TAP's lines for single tests. They count only without totals,
	// since some runners also print one for each group of tests.
	points tally
	// ran is the count of unittest's "Ran 3 tests", until its verdict follows.
	ran int
	// goParent is the latest Go test that passed, until it is known to have no subtests.
	goParent string
	// skipped is set once a test is known to have skipped itself.
	skipped bool
}

// A tally is what a runner reported.
type tally struct {
	passed, failed bool
	// notRun is a line which says that tests skipped, or that there were none.
	notRun string
}

// totalLines match the lines in which runners count their tests.
var totalLines = regexp.MustCompile(strings.Join([]string{
	`^=* ?(\d+ \w+(, )?)+ in [\d.]+ ?s`,                                // pytest
	`^\s*\d+ (passing|pending|failing)( \(\w+\))?$`,                    // Mocha
	`^\s*Tests:? +\d+ (passed|failed|skipped|todo|total)`,              // Jest, Vitest
	`^\s*\d+ tests? (passed|failed|skipped|todo)$`,                     // AVA
	`^\d+ (specs?|examples?|tests?|runs?),.* \d+ failures?`,            // Jasmine, RSpec, Bats, Minitest
	`^test result: \w+\. \d+ passed`,                                   // Cargo
	`^(#|ℹ) (pass|fail|skipped) +\d+$`,                                 // node --test, tape
	`^\s*(Passed|Skipped): +\d+$`,                                      // uvu
	`^# \{ total: \d+`,                                                 // tap
	`^\s*"(passes|pending|failures)": \d+,?$`,                          // Mocha's JSON
	`^(\[\w+\] )?Tests run: \d+, Failures: \d+, Errors: \d+, Skipped:`, // Maven
}, "|"))

var (
	numberFirst = regexp.MustCompile(`(?P<number>\d+) (?:tests? (?:passed|failed|skipped|todo)|[a-z]+)`)
	numberLast  = regexp.MustCompile(`[A-Za-z]+"?:? +(?P<number>\d+)`)
	startsLast  = regexp.MustCompile(`^(#|ℹ|\s*("|Passed:|Skipped:)|(\[\w+\] )?Tests run)`)

	passWord  = regexp.MustCompile(`\b(pass|[pP]assed|passes|passing|xpassed)\b`)
	failWord  = regexp.MustCompile(`(?i)\b(fail|failed|failing|failures?|errors?)\b`)
	skipWord  = regexp.MustCompile(`(?i)\b(skip|skips|skipped|pending|todo|ignored|xfailed)\b`)
	totalWord = regexp.MustCompile(`\b(specs?|examples?|tests?|runs?|total)\b`)

	pytestProgress = regexp.MustCompile(`(?:^|\s)([.sxXFE]+) +\[ *\d+%\]$`)
	unittestRan    = regexp.MustCompile(`^Ran (\d+) tests? in [\d.]+s$`)
	unittestEnd    = regexp.MustCompile(`^(OK|FAILED|NO TESTS RAN)\b(?:.*skipped=(\d+))?`)
	unittestPass   = regexp.MustCompile(`^[sx]*\.[.sx]*$|^test\w* \(.*\) \.\.\. ok$`)
	goTest         = regexp.MustCompile(`^\s*--- (PASS|SKIP|FAIL): (\S+)`)
	goFailure      = regexp.MustCompile(`^FAIL\t\S+\t[\d.]+s`)
	goNothing      = regexp.MustCompile(`\[no tests to run\]$|^testing: warning: no tests to run`)
	tapPoint       = regexp.MustCompile(`^\s*(not )?ok \d+\b`)
	tapDirective   = regexp.MustCompile(`(?i)# (skip|todo)`)
)

// read takes a line that has no colours and no white space at its end.
func (s *summary) read(line string) {
	switch {
	case totalLines.MatchString(line):
		s.readTotals(line)
	case goTest.MatchString(line):
		s.readGoTest(line)
	case goFailure.MatchString(line):
		s.totals.failed = true
	case goNothing.MatchString(line), strings.Contains(line, "no tests ran in "), strings.HasPrefix(line, "1..0"):
		s.totals.notRun = line
	case pytestProgress.MatchString(line):
		marks := pytestProgress.FindStringSubmatch(line)[1]
		s.skipped = s.skipped || strings.Contains(marks, "s")
		s.totals.add(line, strings.ContainsAny(marks, ".X"), strings.ContainsAny(marks, "FE"), true)
	case unittestRan.MatchString(line):
		s.ran, _ = strconv.Atoi(unittestRan.FindStringSubmatch(line)[1])
		s.ran++ // so that 0 means that no such line came
	case s.ran > 0 && unittestEnd.MatchString(line):
		end := unittestEnd.FindStringSubmatch(line)
		skipped, _ := strconv.Atoi(end[2])
		s.totals.add(line, s.ran-1 > skipped, end[1] == "FAILED", true)
		s.ran, s.skipped = 0, s.skipped || skipped > 0
	case unittestPass.MatchString(line):
		// A skipped class or subtest counts as skipped but not as run, so the counts alone can hide a pass.
		s.points.passed = true
		s.totals.passed = s.totals.passed || strings.Contains(line, "s") || strings.HasSuffix(line, "ok")
	case tapPoint.MatchString(line):
		ran, ok := !tapDirective.MatchString(line), tapPoint.FindStringSubmatch(line)[1] == ""
		s.points.add(line, ran && ok, ran && !ok, !ran)
		s.skipped = s.skipped || !ran
	}
}

func (t *tally) add(line string, passed, failed, notRun bool) {
	t.passed, t.failed = t.passed || passed, t.failed || failed
	if notRun {
		t.notRun = strings.Join(strings.Fields(strings.Trim(line, "=")), " ")
	}
}

func (s *summary) readTotals(line string) {
	counts := numberFirst
	if startsLast.MatchString(line) {
		counts = numberLast
	}
	passed, failed, skipped, total := -1, 0, 0, 0
	for _, count := range counts.FindAllStringSubmatch(line, -1) {
		switch n, _ := strconv.Atoi(count[1]); {
		case passWord.MatchString(count[0]):
			passed = max(passed, 0) + n
		case failWord.MatchString(count[0]):
			failed += n
		case skipWord.MatchString(count[0]):
			skipped += n
		case totalWord.MatchString(count[0]):
			total = n
		}
	}
	// A line may count failures alone, and then says nothing of the other tests.
	counted := passed >= 0 || skipped > 0 || totalWord.MatchString(line)
	if passed < 0 {
		passed = total - failed - skipped
	}
	s.totals.add(line, passed > 0, failed > 0, counted)
	s.skipped = s.skipped || skipped > 0
}

// readGoTest counts only tests without subtests, since a parent passes even if all of those skip.
func (s *summary) readGoTest(line string) {
	test := goTest.FindStringSubmatch(line)
	if s.goParent != "" && !strings.HasPrefix(test[2], s.goParent+"/") {
		s.totals.passed = true
	}
	if s.goParent = ""; test[1] == "PASS" {
		s.goParent = test[2]
	}
	s.totals.add(line, false, test[1] == "FAIL", test[1] == "SKIP")
	s.skipped = s.skipped || test[1] == "SKIP"
}

// failed reports whether a runner said that a test failed.
func (s *summary) failed() bool { return s.totals.failed || s.points.failed }

// nonePassed returns a runner's line about skipped or missing tests, or "" if any runner reported a pass.
func (s *summary) nonePassed() string {
	switch {
	case s.totals.passed || s.goParent != "":
		return ""
	case s.totals.notRun != "":
		return s.totals.notRun
	case s.points.passed:
		return ""
	}
	return s.points.notRun
}
