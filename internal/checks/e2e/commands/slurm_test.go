//go:build slurm && jwt

package commands

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/naysay/naysay/internal/checks/testtree"
)

// Needs root, for the namespaces.
func TestSlurmRetriesAKilledTaskAndEqualsOneRun(t *testing.T) {
	testtree.Long(t)
	t.Parallel()
	dir, state := copyOfJWT(t), t.TempDir()
	cluster, _ := filepath.Abs("testdata/slurm/cluster.sh")
	submit, _ := filepath.Abs("../../../../examples/cluster/slurm.sh")
	const killOne = `"$0" 3 "$1" & until squeue -h -r -t running -o %K | grep -qx 2; do kill -0 $! || exit 9; sleep 0.1; done
		sleep 0.5; scancel "$(squeue -h -r -t running -o %i | grep _2$)"; wait $!`
	out := filepath.Join(state, "out")
	command := exec.Command("timeout", "--signal=KILL", "10m", "unshare", "--net", "--uts", "--pid", "--mount-proc", "--kill-child", "bash", cluster, state, "bash", "-c", killOne, submit, out)
	command.Dir = dir
	said, _ := command.CombinedOutput()
	log, _ := os.ReadFile(filepath.Join(out, "shard-2.1.log"))
	if command.ProcessState.ExitCode() != 1 || !strings.Contains(string(said), "attempt 2: shards 2 of 3") || !strings.Contains(string(log), "CANCELLED") {
		t.Fatalf("%v:\n%s\n%s", command.ProcessState, said, log)
	}
	equalsOneRun(t, dir, filepath.Join(out, "result.json"))
}
