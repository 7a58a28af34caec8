//go:build unix

package main

import (
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"syscall"
	"time"
)

// tool is a command, with the least seconds and the most MiB that its runs have taken.
type tool struct {
	name            string
	threads         int
	command         []string
	wall, cpu, peak float64
}

func (t *tool) run(output string) error {
	out, err := os.Create(output)
	if err != nil {
		return err
	}
	defer out.Close()
	cmd := exec.Command(t.command[0], t.command[1:]...)
	cmd.Stdout, cmd.Stderr, cmd.Env = out, os.Stderr, append(os.Environ(), fmt.Sprint("GOMAXPROCS=", t.threads))
	start := time.Now()
	if err := cmd.Run(); err != nil {
		return fmt.Errorf("%s: %w", t.name, err)
	}
	wall, cpu := time.Since(start).Seconds(), (cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Seconds()
	if t.wall == 0 {
		t.wall, t.cpu = wall, cpu
	}
	peak := float64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss) / 1024
	if runtime.GOOS == "darwin" { // which counts bytes
		peak /= 1024
	}
	t.wall, t.cpu, t.peak = min(t.wall, wall), min(t.cpu, cpu), max(t.peak, peak)
	return nil
}
