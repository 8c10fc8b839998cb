package review

// These are the parts of SARIF 2.1.0 that make a finding.

type sarifLog struct {
	Version string     `json:"version"`
	Runs    []sarifRun `json:"runs"`
}

type sarifRun struct {
	Tool struct {
		Driver     sarifComponent   `json:"driver"`
		Extensions []sarifComponent `json:"extensions"`
	} `json:"tool"`
	Invocations []struct {
		Successful *bool `json:"executionSuccessful"`
	} `json:"invocations"`
	Bases     map[string]sarifArtifact `json:"originalUriBaseIds"`
	Artifacts []struct {
		Location sarifArtifact `json:"location"`
	} `json:"artifacts"`
	// Results is absent or null if the tool failed, and empty if it found nothing.
	Results []sarifResult `json:"results"`
}

type sarifComponent struct {
	Name     string               `json:"name"`
	Rules    []sarifRule          `json:"rules"`
	Messages map[string]sarifText `json:"globalMessageStrings"`
}

type sarifRule struct {
	ID       string               `json:"id"`
	Short    sarifText            `json:"shortDescription"`
	Messages map[string]sarifText `json:"messageStrings"`
	Default  struct {
		Level string `json:"level"`
	} `json:"defaultConfiguration"`
	Properties map[string]any `json:"properties"`
}

type sarifText struct {
	Text string `json:"text"`
}

type sarifArtifact struct {
	URI   string `json:"uri"`
	Base  string `json:"uriBaseId"`
	Index *int   `json:"index"`
}

type sarifRegion struct {
	StartLine   int       `json:"startLine"`
	StartColumn int       `json:"startColumn"`
	EndLine     int       `json:"endLine"`
	Snippet     sarifText `json:"snippet"`
}

type sarifPlace struct {
	Artifact sarifArtifact `json:"artifactLocation"`
	Region   sarifRegion   `json:"region"`
	Context  sarifRegion   `json:"contextRegion"`
}

type sarifResult struct {
	RuleID    string `json:"ruleId"`
	RuleIndex *int   `json:"ruleIndex"`
	Rule      struct {
		ID        string `json:"id"`
		Index     *int   `json:"index"`
		Component struct {
			Index *int `json:"index"`
		} `json:"toolComponent"`
	} `json:"rule"`
	Kind    string `json:"kind"`
	Level   string `json:"level"`
	Message struct {
		Text      string   `json:"text"`
		ID        string   `json:"id"`
		Arguments []string `json:"arguments"`
	} `json:"message"`
	Locations []struct {
		Physical sarifPlace `json:"physicalLocation"`
	} `json:"locations"`
	Suppressions []struct {
		Status string `json:"status"`
	} `json:"suppressions"`
	Baseline string `json:"baselineState"`
	Request  struct {
		Target string `json:"target"`
	} `json:"webRequest"`
	Response struct {
		Status int       `json:"statusCode"`
		Body   sarifText `json:"body"`
	} `json:"webResponse"`
	Properties map[string]any `json:"properties"`
}

// at returns the element at an index that may be absent or wrong.
func at[T any](all []T, index *int) (element T, ok bool) {
	if ok = index != nil && 0 <= *index && *index < len(all); ok {
		element = all[*index]
	}
	return element, ok
}
