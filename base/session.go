package base

import (
	"context"
	"io"
	"iter"

	"github.com/xlc-vm/xlc/compiler/xlang/syntax"
	"github.com/xlc-vm/xlc/vm"
)

// Session is a base whose state lasts from one evaluation to the next: variables, functions and types in x-lang,
// dynamic slots in Hyperlambda. Each evaluation has a full budget, but what the session holds counts as memory in use.
// A failure leaves the session usable. It serves one goroutine at a time.
type Session struct {
	base     *Base
	language Language
	thread   *vm.Thread
}

// Session starts a session.
func (b *Base) Session(language Language) *Session {
	return &Session{base: b, language: language, thread: vm.NewThread(&b.host)}
}

// Language returns the language of the session.
func (s *Session) Language() Language { return s.language }

// Eval evaluates source text. In x-lang the result is that of its last form.
func (s *Session) Eval(ctx context.Context, source string) (Result, error) {
	return Result{}, errNoCompiler
}

// EvalEach evaluates what it reads as a REPL does, and yields each outcome as soon as it has it. In x-lang that is
// form by form, each with a full budget, going on after a failure. In Hyperlambda the whole text is one evaluation.
// The name appears in errors.
func (s *Session) EvalEach(ctx context.Context, name string, source io.Reader) iter.Seq2[Result, error] {
	return func(yield func(Result, error) bool) { yield(Result{}, errNoCompiler) }
}

// Names returns what code in the session can name, in order: the granted slots, and what it has defined.
func (s *Session) Names() []string { return nil }

// Unfinished reports whether x-lang source text ends inside a form, so that more text could complete it.
func Unfinished(source string) bool {
	_, err := syntax.ReadAll(source)
	return syntax.Unfinished(err)
}
