package mutant

// A Shard says which part of a sweep a result is, and holds what a merge must compare.
type Shard struct {
	// Index counts from 1.
	Index int `json:"index"`
	Count int `json:"count"`
	// Population is a digest of the mutants of all shards together.
	Population string `json:"population"`
	// Tracked is the Merkle root of the files that git tracks, and Untracked that of the other sources,
	// tests and settings. Each is empty if there are no such files.
	Tracked   string `json:"tracked"`
	Untracked string `json:"untracked"`
	// Dir is the folder where naysay ran, relative to the top of the repository. FromRoot is the same
	// folder, relative to the config's.
	Dir      string `json:"dir"`
	FromRoot string `json:"from_root"`
	Naysay   string `json:"naysay"`
	Asked    Asked  `json:"asked"`
	// Method has the other settings that can change a verdict.
	Method string `json:"method"`
	// MinScore and Floors are the gate's settings; the floors' scores are not filled in. Declared has the
	// ids of the declared mutants, in the config's order.
	MinScore float64  `json:"min_score"`
	Floors   []Floor  `json:"floors,omitempty"`
	Declared []string `json:"declared,omitempty"`
}

// Asked holds the command-line options that were added to the config, so that a replay can repeat them.
type Asked struct {
	Patterns []string `json:"patterns,omitempty"`
	Ops      []string `json:"ops,omitempty"`
	Language string   `json:"lang,omitempty"`
	Skip     string   `json:"skip,omitempty"`
	TestArgs []string `json:"test_args,omitempty" redact:""`
	Ratchet  bool     `json:"ratchet,omitempty"`
}
