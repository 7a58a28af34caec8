package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/xlc-vm/xlc/base"
	"github.com/xlc-vm/xlc/bytecode"
)

// standardStream is the file name that stands for standard input or output.
const standardStream = "-"

// script is a file of source text or bytecode.
type script struct {
	name     string
	language base.Language
	compiled bool
	content  []byte
}

// open makes the base that the flags and the options describe, and compiles or loads a file in it.
func (a *app) open(file string, options ...base.Option) (*base.Program, error) {
	b, err := a.newBase(options...)
	if err != nil {
		return nil, err
	}
	return a.openIn(b, file)
}

func (a *app) openIn(b *base.Base, file string) (*base.Program, error) {
	s, err := a.readScript(file)
	if err != nil {
		return nil, err
	}
	return s.prepare(b)
}

func (a *app) readScript(file string) (s script, err error) {
	s = script{name: file, compiled: strings.EqualFold(filepath.Ext(file), ".xlb")}
	language, known := a.language.get()
	if !known {
		language, known = base.LanguageOf(file)
	}
	if s.language = language; file == standardStream {
		s.name = "<stdin>"
	} else if !known && !s.compiled {
		return s, fmt.Errorf("%s is not a script: the name must end in .hl, .x or .xlb, or else give --lang hl or --lang x", file)
	}
	if s.content, err = a.readFile(file); err != nil {
		return s, err
	}
	switch encoded := bytecode.IsEncoded(s.content); {
	case encoded && file == standardStream:
		s.compiled = true
	case encoded && !s.compiled:
		return s, fmt.Errorf("%s holds bytecode, not source text: its name must end in .xlb", file)
	case !known && !s.compiled:
		return s, errors.New("a script on standard input needs --lang hl or --lang x")
	}
	return s, nil
}

func namedLikeScript(file string) bool {
	_, isSource := base.LanguageOf(file)
	return isSource || strings.EqualFold(filepath.Ext(file), ".xlb")
}

// readFile reads a file or standard input, unless it is larger than any script can be.
func (a *app) readFile(file string) ([]byte, error) {
	from := a.stdin
	if file != standardStream {
		opened, err := os.Open(file)
		if err != nil {
			return nil, err
		}
		defer opened.Close()
		from = opened
	}
	content, err := io.ReadAll(io.LimitReader(from, bytecode.MaxFileSize+1))
	if len(content) > bytecode.MaxFileSize {
		return nil, fmt.Errorf("%s is larger than the limit of %s", file, showBytes(bytecode.MaxFileSize))
	}
	return content, err
}

// prepare compiles or loads the script, and verifies and links it.
func (s script) prepare(b *base.Base) (*base.Program, error) {
	if !s.compiled {
		return b.CompileAs(s.language, s.name, string(s.content))
	}
	program, err := b.Load(s.content)
	if bad := (*base.BytecodeError)(nil); errors.As(err, &bad) {
		bad.Position = base.Position{File: s.name}
	}
	return program, err
}

// completeScripts offers the files that are scripts to a shell.
func completeScripts(*cobra.Command, []string, string) ([]cobra.Completion, cobra.ShellCompDirective) {
	return []string{"hl", "x", "xlb"}, cobra.ShellCompDirectiveFilterFileExt
}
