//go:build unix

package sextet

import (
	"os"
	"os/exec"
	"syscall"
)

func setProcessGroup(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} }

// Signalling fails only if the whole group has ended already.
func terminateTree(process *os.Process) { _ = syscall.Kill(-process.Pid, syscall.SIGTERM) }

func killTree(process *os.Process) { _ = syscall.Kill(-process.Pid, syscall.SIGKILL) }

// writeWithoutBlocking returns how much the pipe had room for. It saves waking a goroutine for each request.
func writeWithoutBlocking(pipe *os.File, data []byte) (written int) {
	if raw, err := pipe.SyscallConn(); err == nil {
		_ = raw.Write(func(fd uintptr) bool {
			written, _ = syscall.Write(int(fd), data)
			return true
		})
	}
	return max(written, 0)
}
