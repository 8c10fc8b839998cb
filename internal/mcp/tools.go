package mcp

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/naysay/naysay/internal/app"
	"github.com/naysay/naysay/internal/evidence"
	"github.com/naysay/naysay/internal/evidence/bundle"
	"github.com/naysay/naysay/internal/files/fspath"
	"github.com/naysay/naysay/internal/forge"
	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/report"
	"github.com/naysay/naysay/internal/review/adversary"
	"github.com/naysay/naysay/internal/review/edits"
	"github.com/naysay/naysay/internal/session"
	"github.com/naysay/naysay/vac"
)

// Tools lists the names of all tools.
var Tools = []string{"start_sweep", "poll", "gaps", "prove_tests", "sweep", "survivors", "try_mutant", "propose_mutant", "forge", "verify"}

func (s *server) addTools(all *sdk.Server) {
	const sweeps = "Remove each refusal in turn and see whether a test goes red. This runs the project's tests with guards removed. It returns the score and the first survivors."
	addJob(all, s, "start_sweep", sweeps, s.startSweep)
	register(all, s, "poll", "Wait for the work that start_sweep, gaps or prove_tests began, and get its result.", reads, s.poll)
	addJob(all, s, "gaps", "Take the worst mutants that the last sweep did not catch, and search for an input that shows each. It returns what is needed to write their tests.", s.gaps)
	addJob(all, s, "prove_tests", "Prove the tests that you have added since the sweep, or since the last proof. It refuses a change to anything but tests, "+
		"a weakened test, and a test that is flaky, catches nothing, or does not run the check.", s.proveTests)
	addTool(all, s, "sweep", sweeps+" It answers only when it is done, so prefer start_sweep.", runsTests, s.sweep)
	addTool(all, s, "survivors", "List the mutants that the last sweep did not catch, worst first, each with its diff, the source around it, and what a test must do. Nothing is run.", reads, s.survivors)
	addTool(all, s, "try_mutant", "Run one mutant against the tests as they are now, to see whether a new test catches it.", runsTests, s.tryMutant)
	addTool(all, s, "propose_mutant", "Try an edit of your own that breaks an invariant, in a copy, and see whether a test notices. It is refused unless it matches once, "+
		"changes something, builds, and neither touches a test nor adds an import. Nothing is saved.", runsEdits, s.proposeMutant)
	addTool(all, s, "forge", "Lie to one of the project's verifiers with tampered copies of a valid input, and find the checks that nobody wrote.", runsTests, s.forge)
	addTool(all, s, "verify", "Check an evidence bundle or a receipt, offline. Nothing in it is run.", reads, s.verify)
}

// maxListed bounds each list in an answer, since an agent's context is small.
const maxListed = 20

func first[T any](all []T, n int) []T { return append([]T{}, all[:min(len(all), n)]...) }

type sweepInput struct {
	Diff     string   `json:"diff,omitempty" jsonschema:"a git ref, such as HEAD or origin/main: judge only what has changed since the merge base with it, uncommitted work included"`
	Patterns []string `json:"patterns,omitempty" jsonschema:"files, folders or trees (./auth/...) to mutate; the default is everything"`
	Ops      []string `json:"ops,omitempty" jsonschema:"families of operators, or all; the default is the config's, or refusal"`
	budget
}

type budget struct {
	Seconds uint32 `json:"budget_seconds,omitempty" jsonschema:"give up after this long, with no result"`
}

func (b budget) duration() time.Duration { return time.Duration(b.Seconds) * time.Second }

// sandboxNote is part of the answer of each tool that runs anything.
type sandboxNote struct {
	Sandbox []string `json:"sandbox,omitempty" jsonschema:"says so if the sandbox was off, has exceptions, or blocked the unchanged tests"`
}

func noteOn(s *mutant.Sandbox) sandboxNote { return sandboxNote{report.SandboxRows(s)} }

type sweepOutput struct {
	Loosened  []string         `json:"loosened,omitempty" jsonschema:"with diff, the guards that the change removes, the exclusions that it adds and the settings that it lowers"`
	Passed    bool             `json:"passed" jsonschema:"whether the score meets the project's gate"`
	Score     mutant.Score     `json:"score" jsonschema:"0 of 0 means that the diff has nothing to mutate"`
	Uncounted mutant.Uncounted `json:"not_counted,omitzero" jsonschema:"the mutants that the score leaves out"`
	Uncaught  int              `json:"total_survivors"`
	Unread    []mutant.Unread  `json:"unread,omitempty" jsonschema:"frameworks whose guards naysay cannot read, so that the score may leave them out"`
	Survivors []survivor       `json:"survivors" jsonschema:"the first few; the tool survivors has the rest"`
	sandboxNote
}

func (s *server) sweep(ctx context.Context, request session.Request, in sweepInput) (out sweepOutput, _ error) {
	if err := s.inside(in.Patterns...); err != nil {
		return out, err
	}
	request.Diff, request.Patterns, request.Budget = in.Diff, in.Patterns, in.duration()
	if len(in.Ops) > 0 {
		request.Ops = in.Ops
	}
	// Forget the last sweep first, so that its survivors are not shown if this one fails.
	s.last, s.caught = nil, map[string]bool{}
	result, next, err := app.SweepForTests(ctx, request)
	if err != nil {
		return out, err
	}
	if !result.Valid {
		return out, failure(result.Invalid)
	}
	s.last = next
	page, err := s.survivors(ctx, request, survivorsInput{Limit: 5})
	return sweepOutput{first(report.Loosened(result), maxListed), result.Gate.Passed, *result.Score, mutant.UncountedIn(result.Mutants), page.Total, result.Scope.Unread, page.Survivors, noteOn(result.Sandbox)}, err
}

type survivorsInput struct {
	File   string `json:"file,omitempty" jsonschema:"list only those in this file or folder"`
	Offset int    `json:"offset,omitempty" jsonschema:"skip this many"`
	Limit  int    `json:"limit,omitempty" jsonschema:"list at most this many; the default is 10, and the most 20"`
}

type survivorsOutput struct {
	Total     int        `json:"total_survivors"`
	Survivors []survivor `json:"survivors"`
}

var errNoSweep = errors.New("there is no valid sweep yet: call sweep first")

func (s *server) survivors(_ context.Context, _ session.Request, in survivorsInput) (out survivorsOutput, err error) {
	var page []*mutant.Mutant
	page, out.Total, err = s.uncaught(in)
	for _, m := range page {
		out.Survivors = append(out.Survivors, s.describe(m))
	}
	return out, err
}

// uncaught returns some of the last sweep's survivors, worst first, and how many there are.
func (s *server) uncaught(in survivorsInput) (page []*mutant.Mutant, total int, _ error) {
	if s.last == nil {
		return nil, 0, errNoSweep
	}
	wanted := func(file string) bool {
		return in.File == "" || fspath.Within(s.request.Resolve(strings.TrimSuffix(in.File, "...")), s.request.Resolve(file))
	}
	if !slices.ContainsFunc(s.last.Swept.Files, func(f mutant.File) bool { return wanted(f.Path) }) && in.File != "" {
		return nil, 0, errors.New("the last sweep did not measure " + in.File)
	}
	all := slices.DeleteFunc(mutant.WorstFirst(s.last.Swept.Mutants), func(m *mutant.Mutant) bool { return !m.Status.Against() || s.caught[m.ID] || !wanted(m.File) })
	return first(all[min(max(in.Offset, 0), len(all)):], min(cmp.Or(max(in.Limit, 0), 10), maxListed)), len(all), nil
}

type tryInput struct {
	ID string `json:"id" jsonschema:"a mutant's id, from sweep or survivors"`
}

// A trial is the outcome of running one mutant.
type trial struct {
	Caught  bool            `json:"caught"`
	Status  mutant.Status   `json:"status"`
	Advice  string          `json:"advice"`
	Witness *mutant.Witness `json:"witness,omitempty" jsonschema:"the test that went red, with its output"`
	sandboxNote
}

func (s *server) tryMutant(ctx context.Context, request session.Request, in tryInput) (out trial, _ error) {
	// A shell script or an SQL file is in scope only if it is named.
	if s.last != nil {
		if i := slices.IndexFunc(s.last.Swept.Mutants, func(m *mutant.Mutant) bool { return m.ID == in.ID && m.Language != "" }); i >= 0 {
			request.Patterns = []string{s.last.Swept.Mutants[i].File}
		}
	}
	shown, err := app.Show(ctx, request, in.ID, app.RunIncluded)
	if err != nil {
		return out, err
	}
	if !shown.Valid {
		return out, failure(shown.Invalid)
	}
	if s.last != nil {
		s.caught[shown.Mutants[0].ID] = shown.Mutants[0].Status.For()
	}
	return trialOf(shown.Mutants[0], shown.Sandbox), nil
}

type proposeInput struct {
	Invariant string `json:"invariant" jsonschema:"the promise that the edit breaks, in a sentence"`
	File      string `json:"file" jsonschema:"a source file of the project"`
	Find      string `json:"find" jsonschema:"text that occurs exactly once in it"`
	Replace   string `json:"replace" jsonschema:"what takes its place"`
}

type proposeOutput struct {
	trial
	Evidence string `json:"evidence,omitempty" jsonschema:"an input that only the edit lets through; an uncaught edit with none may be equivalent"`
	Table    string `json:"table" jsonschema:"what the user can add to naysay.toml, so that every sweep runs it"`
}

func (s *server) proposeMutant(ctx context.Context, request session.Request, in proposeInput) (out proposeOutput, _ error) {
	if err := s.inside(in.File); err != nil {
		return out, err
	}
	if extension := in.File[strings.LastIndexByte(in.File, '.')+1:]; extension == "sh" || extension == "sql" {
		request.Patterns = []string{in.File}
	}
	result, err := edits.Try(ctx, request, adversary.Proposal(in))
	switch {
	case err != nil:
		return out, err
	case len(result.Edits) > 0 && result.Edits[0].Refused != "":
		return out, errors.New("the edit is refused (" + result.Edits[0].Refused + "): " + result.Edits[0].Reason)
	case !result.Valid:
		return out, failure(result.Invalid)
	}
	return proposeOutput{trialOf(result.Edits[0].Mutant, result.Sandbox), result.Edits[0].Evidence, result.Edits[0].Declared().Table()}, nil
}

type forgeInput struct {
	Inputs   []string `json:"inputs" jsonschema:"files, folders or archives of the project that the verifier accepts"`
	Verifier string   `json:"verifier" jsonschema:"the name of a [[detector]] in naysay.toml; or the path of a Python, shell or JavaScript file, or of a Go command's folder, which takes an input's path and exits 0 to accept and 1 to refuse"`
	budget
}

type forgeOutput struct {
	Passed    bool                 `json:"passed"`
	Fields    map[forge.Status]int `json:"fields" jsonschema:"how many are bound, sealed, fail-open, unbound and free"`
	FailOpen  []forge.Field        `json:"fail_open" jsonschema:"the first fields whose check can be switched off"`
	Total     int                  `json:"total_forgeries"`
	Forgeries []forge.Finding      `json:"forgeries" jsonschema:"the first lies that were accepted"`
	Blocked   []forge.Finding      `json:"blocked,omitempty" jsonschema:"the first lies that made the verifier reach outside the sandbox"`
	sandboxNote
}

func (s *server) forge(ctx context.Context, request session.Request, in forgeInput) (out forgeOutput, _ error) {
	if len(in.Inputs) == 0 || slices.Contains(in.Inputs, "") || in.Verifier == "" {
		return out, errors.New("forge needs a verifier, and at least one valid input")
	}
	if err := s.inside(append([]string{in.Verifier}, in.Inputs...)...); err != nil {
		return out, err
	}
	request.Budget = in.duration()
	result, err := app.ForgeOwn(ctx, request, in.Inputs, in.Verifier)
	if err != nil {
		return out, err
	}
	if !result.Valid {
		return out, failure(result.Invalid)
	}
	out = forgeOutput{Passed: result.Passed, Fields: map[forge.Status]int{}, Total: len(result.Forgeries), Forgeries: first(result.Forgeries, maxListed)}
	out.Blocked, out.sandboxNote = first(result.Blocked, maxListed), noteOn(result.Sandbox)
	for _, field := range result.Fields {
		out.Fields[field.Status]++
	}
	out.FailOpen = first(slices.DeleteFunc(result.Fields, func(f forge.Field) bool { return f.Status != forge.FailOpen }), maxListed)
	return out, nil
}

type verifyInput struct {
	Path        string   `json:"path" jsonschema:"a bundle's folder or tar archive, in the project"`
	Strict      bool     `json:"strict,omitempty" jsonschema:"also refuse numbers that nothing recomputes"`
	Signers     string   `json:"signers,omitempty" jsonschema:"an allowed_signers file in the project, one of whose keys must have signed the receipt"`
	Source      bool     `json:"source,omitempty" jsonschema:"also check that the receipt is about this project's files as they are now"`
	RequireGate bool     `json:"require_gate,omitempty" jsonschema:"refuse a receipt whose sweep missed its gate"`
	MinScore    *float64 `json:"min_score,omitempty" jsonschema:"refuse a receipt with a lower share of mutants caught, from 0 to 1"`
}

type verifyOutput struct {
	Passed  bool            `json:"passed"`
	Reasons []vac.Reason    `json:"reasons" jsonschema:"the first reasons for which it is refused"`
	Bound   []vac.Claim     `json:"bound" jsonschema:"the first numbers that follow from the evidence"`
	Unbound []vac.Claim     `json:"unbound" jsonschema:"the first statements that nothing checks"`
	Claim   *bundle.Claim   `json:"claim,omitempty"`
	Receipt *bundle.Receipt `json:"receipt,omitempty"`
}

func (s *server) verify(ctx context.Context, request session.Request, in verifyInput) (out verifyOutput, _ error) {
	if err := s.inside(in.Path, in.Signers); err != nil {
		return out, err
	}
	v := evidence.Verification{Path: in.Path, Strict: in.Strict, Signers: in.Signers, RequireGate: in.RequireGate, MinScore: in.MinScore}
	if in.Source {
		v.Source = "."
	}
	result, err := evidence.Verify(ctx, request, v)
	if err != nil {
		return out, err
	}
	if !result.Valid {
		return out, failure(result.Invalid)
	}
	return verifyOutput{result.OK, first(result.Reasons, 5*maxListed), first(result.Bound, 5*maxListed), first(result.Unbound, 5*maxListed), result.Claim, result.Receipt}, nil
}
