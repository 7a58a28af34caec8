package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/xlc-vm/xlc/bench/engine"
)

// process compares starting xlc with starting any Go program. It builds both, so it must run in the folder bench.
func process(w *workload) row {
	r := row{name: "process", title: "xlc run, as a process, built without cgo", goal: "at most 2 ms over", reference: "empty go program"}
	for _, language := range languages {
		r.enter(language, func() (*engine.Job, error) {
			return starting("../cmd/xlc", func(folder string) ([]string, error) {
				file := filepath.Join(folder, engine.FileName(language))
				return []string{"run", "--json", file}, os.WriteFile(file, []byte(w.scripts[language]), 0o600)
			})
		})
	}
	r.enter(r.reference, func() (*engine.Job, error) {
		job, err := starting("empty", func(string) ([]string, error) { return nil, nil })
		if err == nil {
			job.Result = nil
		}
		return job, err
	})
	return r
}

// starting builds a program in a temporary folder, and returns the job of running it with the arguments from setUp.
func starting(source string, setUp func(folder string) (args []string, err error)) (job *engine.Job, err error) {
	folder, err := os.MkdirTemp("", "xlc-bench")
	if err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			os.RemoveAll(folder)
		}
	}()
	program := filepath.Join(folder, "program.exe") // Windows needs the extension, and no other system minds it.
	build := exec.Command("go", "build", "-C", source, "-o", program)
	// As for a release. With cgo, package net makes the command load the C library at each start.
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	if output, err := build.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("building %s: %w: %s", source, err, output)
	}
	args, err := setUp(folder)
	if err != nil {
		return nil, err
	}
	job = engine.NewJob(
		func() ([]byte, error) { return exec.Command(program, args...).Output() },
		func(output []byte) (any, error) { return string(bytes.TrimSpace(output)), nil })
	job.External, job.Close = true, func() { os.RemoveAll(folder) }
	return job, nil
}
