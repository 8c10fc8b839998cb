package config

import (
	"strings"

	"github.com/naysay/naysay/internal/review/llm"
)

// readModel reads the [model] table, which names the language model for review and adversary.
func (c *Config) readModel(table value) {
	s := &c.Model
	table.table(readers{
		"provider":   func(v value) { s.Provider = oneOf(v, llm.Providers...) },
		"command":    func(v value) { s.Command = v.command() },
		"url":        func(v value) { s.URL = strings.TrimSpace(v.text()) },
		"name":       func(v value) { s.Model = v.text() },
		"key_env":    func(v value) { s.KeyVariable = v.text() },
		"max_calls":  func(v value) { s.MaxCalls = v.count() },
		"max_tokens": func(v value) { s.MaxTokens = v.count() },
		"timeout":    func(v value) { s.Timeout = v.duration() },
	})
	if s.Command != nil && s.Provider == "" {
		s.Provider = llm.Command
	}
}

func (c *Config) readAdversary(table value) {
	table.table(readers{"invariants": func(v value) { c.Invariants = v.names() }})
}
