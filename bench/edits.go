package main

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
)

// A change is the new content of one file of a Go subject.
type change struct {
	file string
	data []byte
	// about says where the edit is.
	about string
}

// A changer makes the edits that people make between two sweeps. Each call draws its place anew.
type changer struct {
	source tree
	// targets are the executed mutants whose line can take an edit.
	targets []mutant
	random  *rand.Rand
}

func newChanger(source tree, cold result, seed uint64) (*changer, error) {
	targets, err := cold.executed()
	if err != nil {
		return nil, err
	}
	if targets = slices.DeleteFunc(targets, func(m mutant) bool { return statementAt(source, m) < 0 }); len(targets) == 0 {
		return nil, errors.New("no executed mutant is on a line that starts with if or return")
	}
	return &changer{source, targets, rand.New(rand.NewPCG(seed, 0))}, nil
}

// insert puts text before a statement that has an executed mutant.
func (c *changer) insert(text string) (change, error) {
	m := c.targets[c.random.IntN(len(c.targets))]
	data, at := c.source[m.File].data, statementAt(c.source, m)
	return change{m.File, slices.Concat(data[:at], []byte(text), data[at:]), fmt.Sprintf("%s:%d", m.File, m.Line)}, nil
}

func (c *changer) comment() (change, error) {
	return c.insert(fmt.Sprintf("// Comment %d.\n", rand.Int32()))
}

// statement is harmless, and yet new code to the compiler.
func (c *changer) statement() (change, error) {
	return c.insert(fmt.Sprintf("_ = make(chan struct{}, %d); ", rand.Int32()))
}

// testFunction matches a test as gofmt lays it out. Its group is the name.
var testFunction = regexp.MustCompile(`(?ms)^func (Test\w*)\(\w+ \*testing\.T\) \{\n.*?^\}\n`)

// withTest draws a test, and gives edit its file, its name and its code.
func (c *changer) withTest(edit func(file, name, code string) string) (change, error) {
	var all []change
	for _, file := range c.source.names() {
		if text := string(c.source[file].data); isGoSource(file) && strings.HasSuffix(file, "_test.go") {
			for _, test := range testFunction.FindAllStringSubmatch(text, -1) {
				all = append(all, change{file, []byte(edit(text, test[1], test[0])), test[1]})
			}
		}
	}
	if len(all) == 0 {
		return change{}, errors.New("the subject has no test function to copy or delete")
	}
	return all[c.random.IntN(len(all))], nil
}

// newTest adds a copy of a test under a new name.
func (c *changer) newTest() (change, error) {
	return c.withTest(func(file, name, code string) string {
		return file + "\n" + strings.Replace(code, name, fmt.Sprint(name, "Copy", rand.Int32()), 1)
	})
}

// deletedTest gives a test the blank name, so that the file's imports stay in use.
func (c *changer) deletedTest() (change, error) {
	return c.withTest(func(file, name, code string) string {
		return strings.Replace(file, code, strings.Replace(code, name, "_", 1), 1)
	})
}

// statementAt returns where the if or return begins with which m's line starts, or -1.
func statementAt(source tree, m mutant) int {
	if _, err := m.apply(source); err != nil || !isGoSource(m.File) {
		return -1
	}
	data := source[m.File].data
	rest := bytes.TrimLeft(data[bytes.LastIndexByte(data[:m.Start], '\n')+1:], " \t")
	if !bytes.HasPrefix(rest, []byte("if ")) && !bytes.HasPrefix(rest, []byte("return ")) {
		return -1
	}
	return len(data) - len(rest)
}
