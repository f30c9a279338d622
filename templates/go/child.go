package sextet

import (
	"errors"
	"os"
	"os/exec"
	"strings"
	"sync"
	"time"
)

// child is a server process, in a process group of its own so that its whole tree can be ended.
type child struct {
	cmd                   *exec.Cmd
	stdin, stdout, stderr *os.File
	exited                chan struct{}

	mu sync.Mutex
	// backlog is what the pipe had no room for. A goroutine writes it while draining is set.
	backlog  []byte
	draining chan struct{}
}

func startChild(command Command) (*child, error) {
	cmd := exec.Command(command.Name, command.Args...)
	cmd.Dir, cmd.Env = command.Dir, childEnv(command)
	setProcessGroup(cmd)

	// With pipes of its own, exec.Cmd would close them at the exit, before their last lines are read.
	stdinEnd, stdin, stdinErr := os.Pipe()
	stdout, stdoutEnd, stdoutErr := os.Pipe()
	stderr, stderrEnd, stderrErr := os.Pipe()
	defer closeAll(stdinEnd, stdoutEnd, stderrEnd)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = stdinEnd, stdoutEnd, stderrEnd
	err := errors.Join(stdinErr, stdoutErr, stderrErr)
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		closeAll(stdin, stdout, stderr)
		return nil, err
	}

	c := &child{cmd: cmd, stdin: stdin, stdout: stdout, stderr: stderr, exited: make(chan struct{})}
	go func() {
		// The outcome is in cmd.ProcessState.
		_ = cmd.Wait()
		close(c.exited)
	}()
	return c, nil
}

func childEnv(command Command) []string {
	env := []string{}
	if command.InheritEnv {
		env = os.Environ()
	}
	for _, name := range inheritedEnv {
		if value, isSet := os.LookupEnv(name); isSet {
			env = append(env, name+"="+value)
		}
	}
	for name, value := range command.Env {
		env = append(env, name+"="+value)
	}
	return env
}

// write never blocks. A failed write means that the child has gone, which its reader reports.
func (c *child) write(data []byte) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.draining == nil {
		data = data[writeWithoutBlocking(c.stdin, data):]
	}
	c.backlog = append(c.backlog, data...)
	if len(c.backlog) > 0 && c.draining == nil {
		c.draining = make(chan struct{})
		go c.drain()
	}
}

func (c *child) drain() {
	c.mu.Lock()
	defer c.mu.Unlock()
	for len(c.backlog) > 0 {
		data := c.backlog
		c.backlog = nil
		c.mu.Unlock()
		_, _ = c.stdin.Write(data)
		c.mu.Lock()
	}
	close(c.draining)
	c.draining = nil
}

// stop closes its input, then asks it to terminate, then kills it.
func (c *child) stop(limit time.Duration) {
	c.mu.Lock()
	draining := c.draining
	c.mu.Unlock()
	if draining != nil {
		waitAtMost(draining, limit/8)
	}
	closeAll(c.stdin)
	waitAtMost(c.exited, limit*3/8)
	terminateTree(c.cmd.Process)
	waitAtMost(c.exited, limit/4)
	c.kill()
	waitAtMost(c.exited, limit/8)
}

func (c *child) kill() {
	killTree(c.cmd.Process)
	closeAll(c.stdin, c.stdout, c.stderr)
}

func (c *child) status() string {
	select {
	case <-c.exited:
		if code := c.cmd.ProcessState.ExitCode(); code >= 0 {
			return textExitStatus(int64(code))
		}
		return textExitSignal(strings.TrimPrefix(c.cmd.ProcessState.String(), "signal: "))
	default:
		return textOutputClosed()
	}
}

// closeAll takes files that are nil or closed already.
func closeAll(files ...*os.File) {
	for _, file := range files {
		_ = file.Close()
	}
}
