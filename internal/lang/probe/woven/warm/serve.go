//go:build linux
// +build linux

package warm

import (
	"bufio"
	"fmt"
	"os"
	"runtime"
	"strings"
	"syscall"

	"github.com/naysay/naysay/internal/lang/probe/woven"
)

// The protocol is that of proc.Server.Ask.
const requestsDescriptor, answersDescriptor = 3, 4

// A process serves only so long. Each request maps a switch that stays mapped, and tests may leak goroutines.
const mostRequests, mostLeaked = 5000, 1000

func init() {
	path := os.Getenv(Variable)
	if path == "" {
		return
	}
	_ = os.Unsetenv(Variable) // a test may start its own binary
	syscall.CloseOnExec(requestsDescriptor)
	syscall.CloseOnExec(answersDescriptor)
	woven.Serve = func() {
		serving = true
		requests, answers := bufio.NewReader(os.NewFile(requestsDescriptor, "requests")), os.NewFile(answersDescriptor, "answers")
		goroutines := runtime.NumGoroutine()
		fmt.Fprintln(answers, "ready")
		for served := 1; ; served++ {
			line, err := requests.ReadString('\n')
			if err != nil || !woven.Map(path) {
				syscall.Exit(0)
			}
			answer := try(strings.Fields(line))
			if woven.TurnOff(); served == mostRequests || runtime.NumGoroutine() > goroutines+mostLeaked {
				answer = -1 - answer
			}
			fmt.Fprintln(answers, answer)
		}
	}
}

// try runs tests until one fails. The part that failed must then pass with the mutant off.
func try(names []string) int {
	for i, name := range names {
		if first := run(name, ""); first.test != "" {
			outcome := first.outcome
			if woven.TurnOff(); run(name, first.test).test != "" {
				outcome = Spoiled
			}
			return Failure + i*Outcomes + outcome
		}
	}
	return NoFailure
}
