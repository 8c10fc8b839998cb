package sweep

import (
	"strings"
	"testing"
	"time"

	"github.com/naysay/naysay/internal/trial"
)

type namedSuite struct{ trial.Suite }

func (namedSuite) Name() string { return "pkg" }

func TestASlowBaselineNamesItsTest(t *testing.T) {
	for want, pace := range map[string]pace{
		"the baseline has waited 0s for TestSlow (in pkg); leave it out with --skip 'Net|^TestSlow$', or end the command with `-- -short` if the tests heed that": {time.Millisecond, 0, time.Hour},
		"is now in TestSlow; leave slow tests out with --skip": {time.Millisecond, time.Hour, 0},
	} {
		notices := make(chan string, 1)
		e := &engine{Options: Options{Skip: "Net", Notice: func(text string) {
			select {
			case notices <- text:
			default:
			}
		}}}
		onStart, stop := e.watchSlow(&suite{Suite: namedSuite{}, traits: trial.Traits{Short: true}}, pace)
		onStart(func() string { return "TestSlow" })
		if got := <-notices; !strings.Contains(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
		stop()
	}
}
