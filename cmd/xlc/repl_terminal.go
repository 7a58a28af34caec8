package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"strings"

	"github.com/peterh/liner"

	"github.com/xlc-vm/xlc/base"
)

// converse is the REPL on a terminal.
func (r *repl) converse(ctx context.Context) error {
	editor := liner.NewLiner()
	defer editor.Close()
	in := &typed{wanted: make(chan struct{}), lines: make(chan string)}
	if err := r.start(in); err != nil {
		return err
	}
	editor.SetCtrlCAborts(true)
	editor.SetMultiLineMode(true)
	editor.SetTabCompletionStyle(liner.TabPrints)
	editor.SetWordCompleter(func(line string, cursor int) (string, []string, string) {
		return complete(line, cursor, r.session.Names())
	})
	defer keepHistory(editor, r.language)()
	fmt.Fprintf(r.stdout, "xlc %s, %s. Tab completes, Ctrl-D leaves.\n", currentVersion(), r.language)
	if r.language == base.Hyperlambda {
		fmt.Fprintln(r.stdout, "An empty line runs what you have typed.")
	}
	for {
		entry, err := r.readEntry(editor)
		switch {
		case errors.Is(err, liner.ErrPromptAborted):
			continue
		case errors.Is(err, io.EOF):
			_, err = fmt.Fprintln(r.stdout)
			return err
		case err != nil:
			return err
		}
		if err := r.attend(ctx, entry, editor, in); err != nil {
			return err
		}
	}
}

// readEntry reads lines until they make something whole.
func (r *repl) readEntry(editor *liner.State) (entry string, err error) {
	for prompt := "> "; ; prompt = ". " {
		line, err := editor.Prompt(prompt)
		if err != nil {
			return "", err
		}
		blank := strings.TrimSpace(line) == ""
		if !blank {
			editor.AppendHistory(line)
		}
		entry += line + "\n"
		if r.language == base.XLang && !base.Unfinished(entry) || r.language == base.Hyperlambda && blank {
			return entry, nil
		}
	}
}

// complete finds the names that start with the word before the cursor, which counts characters. After a class, as in
// "(List le", it finds the methods.
func complete(line string, cursor int, names []string) (head string, completions []string, tail string) {
	const separators = " \t()'`,"
	head, tail = string([]rune(line)[:cursor]), string([]rune(line)[cursor:])
	start := strings.LastIndexAny(head, separators) + 1
	head, word := head[:start], head[start:]
	class := strings.TrimSpace(head[strings.LastIndexByte(head, '(')+1:])
	var methods []string
	for i, name := range names {
		if method, found := strings.CutPrefix(name, class+"."); found && class != "" {
			methods = append(methods, method)
		} else if owner, _, isMethod := strings.Cut(name, "."); isMethod && name[0] >= 'A' && name[0] <= 'Z' {
			names[i] = owner
		}
	}
	if methods != nil {
		names = methods
	}
	return head, startingWith(word, names), tail
}

// keepHistory loads the lines of earlier sessions, and returns what saves them. A REPL works without them, so a
// failure is not reported.
func keepHistory(editor *liner.State, language base.Language) (save func()) {
	folder, err := os.UserCacheDir()
	if err != nil {
		return func() {}
	}
	name := filepath.Join(folder, "xlc", strings.ToLower(language.String())+".history")
	if text, err := os.ReadFile(name); err == nil {
		_, _ = editor.ReadHistory(strings.NewReader(string(text)))
	}
	return func() {
		var text strings.Builder
		_, _ = editor.WriteHistory(&text)
		_ = os.MkdirAll(filepath.Dir(name), 0o700)
		_ = os.WriteFile(name, []byte(text.String()), 0o600)
	}
}

// typed is what scripts read from the terminal. They ask from other goroutines, and only the REPL's may use the editor.
type typed struct {
	wanted chan struct{}
	// lines answers each request, and is closed at the end of the input.
	lines chan string
	rest  strings.Reader
}

func (t *typed) Read(p []byte) (int, error) {
	if t.rest.Len() == 0 {
		t.wanted <- struct{}{}
		line, more := <-t.lines
		if t.rest.Reset(line); more && line == "" {
			return 0, nil
		}
	}
	return t.rest.Read(p)
}

// attend evaluates an entry, and meanwhile prompts for what it reads. Ctrl-C stops it.
func (r *repl) attend(ctx context.Context, entry string, editor *liner.State, in *typed) error {
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt)
	defer stop()
	done := make(chan error)
	go func() { done <- r.evaluate(ctx, strings.NewReader(entry)) }()
	for {
		select {
		case err := <-done:
			return err
		case <-in.wanted:
		}
		switch line, err := editor.Prompt("? "); {
		case err == nil:
			in.lines <- line + "\n"
		case errors.Is(err, liner.ErrPromptAborted):
			stop()
			err = <-done
			in.lines <- ""
			return err
		default:
			close(in.lines)
		}
	}
}
