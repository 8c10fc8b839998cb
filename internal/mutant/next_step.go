package mutant

import "cmp"

// nextSteps holds the default hint for each reason. WithHint replaces it with a more specific one.
var nextSteps = map[Reason]string{
	BuildFailed:       "make the project build; build tags go after --",
	BaselineRed:       "make the tests pass, or leave the failing ones out with --skip",
	BaselineFlaky:     "fix the test, or leave it out with --skip; try -j 1 if tests share a port or a database",
	BaselineBlocked:   "allow what the tests need under [sandbox] in naysay.toml",
	NoSandbox:         "run naysay in a container or a throwaway machine, with --sandbox off",
	NoTests:           "write a test, or give the skipped ones what they need",
	NoMutants:         "check the patterns and --ops; `naysay list --ops all` shows every site",
	CodeNotLoaded:     "check that a test imports, builds or loads this copy of the code",
	ControlFailed:     "look for a wrapper that drops the exit status, or for state that outlives a run",
	ExclusionMismatch: "correct the exclusion, or remove it",
	DeclaredMismatch:  "correct the table in naysay.toml, or remove it",
	PopulationShrank:  "run `naysay pin` if that is intended",
	SourceChanged:     "run it again, while nothing writes to the source",
	ShardsIncomplete:  "run the missing shards, and merge again",
	ShardsDiffer:      "run every shard on the same tree, with the same arguments but --shard",
	BudgetSpent:       "raise the limit, or narrow the patterns",
	Interrupted:       "run it again",
	NoEvidence:        "check that this is the right file or folder",
	LedgerEdited:      "restore the ledger from version control",
	ProviderFailed:    "check the model's command, or its URL, name and key",
	Declined:          "approve an edit, or all of them with --yes",
	ToolFailed:        "check that the project's toolchain runs here, and that there is free space; then run it again",
}

func (r Reason) nextStep() string {
	return cmp.Or(nextSteps[r], "look up "+string(r)+" in the manual; docs/exit-codes.md leads to every reason")
}
