//go:build !unix

package sextet

import (
	"os"
	"os/exec"
)

// Without process groups, only the child itself can be ended.

func setProcessGroup(*exec.Cmd) {}

func terminateTree(process *os.Process) { killTree(process) }

func killTree(process *os.Process) { _ = process.Kill() }

func writeWithoutBlocking(*os.File, []byte) int { return 0 }
