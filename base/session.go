package base

import (
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"

	"github.com/xlc-vm/xlc/base/internal/engine"
	"github.com/xlc-vm/xlc/base/internal/govalue"
	"github.com/xlc-vm/xlc/base/internal/hyper"
	"github.com/xlc-vm/xlc/base/internal/xlang/eval"
	"github.com/xlc-vm/xlc/base/internal/xlang/object"
	"github.com/xlc-vm/xlc/bytecode"
	"github.com/xlc-vm/xlc/bytecode/value"
	"github.com/xlc-vm/xlc/compiler/hyperlambda"
	"github.com/xlc-vm/xlc/compiler/xlang"
	"github.com/xlc-vm/xlc/compiler/xlang/syntax"
	"github.com/xlc-vm/xlc/vm"
)

// Session is a base whose state lasts from one evaluation to the next: variables, functions and types in x-lang,
// dynamic slots in Hyperlambda. A failure leaves it usable. It serves one goroutine at a time.
//
// Each evaluation has a full budget, but what the session holds counts as memory in use. A bound function may use the
// session that is running it, and that shares the run's budget.
type Session struct {
	base     *Base
	language Language
	thread   *vm.Thread
	running  bool
	// held is the memory that the session held when that was last measured, and unmeasured what has been allocated
	// since. overfull is how many times in a row it has been found too much.
	held, unmeasured int64
	overfull         int
}

// Session starts a session.
func (b *Base) Session(language Language) *Session {
	return &Session{base: b, language: language, thread: vm.NewThread(&b.host)}
}

// Language returns the language of the session.
func (s *Session) Language() Language { return s.language }

// A session that holds too much gets some evaluations with a little memory each, in which to let go of something.
const (
	reprieves      = 16
	reprieveMemory = 64 << 10
)

// run gives work a full budget, less the memory that earlier evaluations still hold.
func (s *Session) run(ctx context.Context, work func() error) (Usage, error) {
	t, limit := s.thread, s.base.limits.Memory
	if s.running {
		before, err := t.Usage(), t.Descend()
		if err == nil {
			err = work()
			t.Ascend()
		}
		return Usage{Fuel: t.Usage().Fuel - before.Fuel, Memory: t.Usage().Memory - before.Memory}, err
	}
	s.running = true
	defer func() { s.running = false }()
	var withheld int64
	if s.unmeasured > limit/4 {
		if s.overfull++; t.Run(context.Background(), t.MakeRoom) == nil {
			s.held, s.unmeasured, s.overfull = limit-t.Room, 0, 0
		} else if withheld = limit; s.overfull <= reprieves {
			withheld -= min(reprieveMemory, limit/reprieves)
		}
	}
	var usage Usage
	err := t.Run(ctx, func() error {
		if t.Room -= withheld; withheld == 0 {
			t.Hold(s.held + s.unmeasured)
		}
		defer func() { usage = t.Usage() }()
		return work()
	})
	usage.Memory = max(usage.Memory-withheld, 0)
	s.unmeasured += usage.Memory
	return usage, err
}

// evaluate runs work, and explains its failure as one in source text of that name.
func (s *Session) evaluate(ctx context.Context, name, source string, work func() (Value, error)) (Result, error) {
	var v Value
	usage, err := s.run(ctx, func() (err error) {
		if v, err = work(); err != nil && s.language == XLang {
			return engine.Describe(s.thread, err)
		}
		return err
	})
	if _, refused := err.(bytecode.Diagnostics); refused { //nolint:errorlint // a wrapped one is a failure of the run
		return s.result(value.Nil, usage), s.base.refusal(s.language, name, source, err)
	} else if err != nil {
		return s.result(value.Nil, usage), (*explainer)(s.base).Explain(s.language, name, err)
	}
	return s.result(v, usage), nil
}

func (s *Session) work(work func(*vm.Thread) error) error {
	_, err := s.evaluate(context.Background(), "", "", func() (Value, error) { return value.Nil, work(s.thread) })
	return err
}

// evalName is the name of the source text of Eval.
const evalName = "<eval>"

// Eval evaluates source text. In x-lang each form is verified when its turn comes, and the result is that of the last.
func (s *Session) Eval(ctx context.Context, source string) (Result, error) {
	if s.language == Hyperlambda {
		return s.evalHyperlambda(ctx, evalName, source)
	}
	return s.evalForms(ctx, evalName, source, value.Position{Line: 1, Column: 1})
}

func (s *Session) evalHyperlambda(ctx context.Context, name, source string) (Result, error) {
	options := s.base.hyperlambdaOptions()
	options.Open = true
	portable, err := hyperlambda.Compile(name, source, options)
	if err != nil {
		return Result{}, s.base.refusal(Hyperlambda, name, source, err)
	}
	program, err := s.base.link(portable)
	if err != nil {
		return Result{}, err
	}
	return s.evaluate(ctx, name, source, func() (Value, error) { return program.engine().Evaluate(s.thread, nil) })
}

// keptSource is the longest text that is kept with each of its forms, to show in errors. Each is charged for all of it.
const keptSource = 4 << 10

// evalForms evaluates x-lang text that starts at some place in its file.
func (s *Session) evalForms(ctx context.Context, name, source string, start value.Position) (Result, error) {
	all, err := syntax.ReadAll(source)
	if len(source) > keptSource || start != (value.Position{Line: 1, Column: 1}) {
		source = ""
	}
	if faults, ok := errors.AsType[bytecode.Diagnostics](err); ok {
		faults[0].Position = shifted(faults[0].Position, start)
		return Result{}, s.base.refusal(XLang, name, source, faults)
	}
	shiftAll(all.Place.First, start)
	return s.evaluate(ctx, name, source, func() (last Value, err error) {
		place := all.Place.First
		for cell := all.Value.Pair(); cell != nil && err == nil; cell, place = cell.Rest.Pair(), place.Next {
			last, err = eval.Form(s.thread, name, source, syntax.Form{Value: cell.First, Place: place}, !s.base.unoptimized)
		}
		return last, err
	})
}

// EvalEach evaluates what it reads as a REPL does, and yields each outcome as soon as it has it. In x-lang that is
// form by form, each with a full budget, going on after a failure; if source is the base's [Stdin], scripts read on
// from where their form ended. In Hyperlambda the whole text is one evaluation. The name appears in errors.
func (s *Session) EvalEach(ctx context.Context, name string, source io.Reader) iter.Seq2[Result, error] {
	return func(yield func(Result, error) bool) {
		if s.language == XLang {
			s.eachForm(ctx, name, source, yield)
		} else if text, err := io.ReadAll(io.LimitReader(source, bytecode.MaxSourceSize+1)); err != nil {
			yield(Result{}, err)
		} else {
			yield(s.evalHyperlambda(ctx, name, string(text)))
		}
	}
}

// Call calls a function that a script has defined, with arguments that are converted as the input of a run is.
//
// In Hyperlambda the function is a dynamic slot. Its .arguments has the members of one struct or map, or else a
// child named . for each argument.
func (s *Session) Call(ctx context.Context, name string, args ...any) (Result, error) {
	return s.evaluate(ctx, "", "", func() (Value, error) {
		t := s.thread
		list, err := govalue.Encode(&t.Meter, s.language, args)
		if err != nil {
			return value.Nil, &engine.InputFault{Err: err}
		}
		if s.language == Hyperlambda {
			arguments := list.Match()
			if len(args) == 1 && arguments.First().Shape() == value.ShapeObject {
				arguments = arguments.First()
			}
			return hyper.Signal(t, name, arguments)
		}
		variable := object.Root(t).Lookup(name)
		if variable == nil || variable.Value.IsAbsent() {
			return value.Nil, fmt.Errorf("no script has defined %q", name)
		}
		var values []Value
		for cell := list.Pair(); cell != nil; cell = cell.Rest.Pair() {
			values = append(values, cell.First)
		}
		return t.Call(variable.Value, values...)
	})
}

// Names returns what code in the session can name, in order: the granted slots, and x-lang's classes and variables.
// A method is listed as Class.method.
func (s *Session) Names() []string {
	var names []string
	for _, slot := range s.base.Slots(s.language) {
		if !slot.Granted || strings.HasPrefix(slot.Name, xlang.BinaryPrefix) {
			continue
		}
		names = append(names, slot.Name)
		if class, _, _ := strings.Cut(slot.Name, "."); s.language == XLang && object.ClassNamed(class) != nil {
			names = append(names, class)
		}
	}
	if s.language == XLang {
		for name := range object.Root(s.thread).Variables() {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func (s *Session) result(v value.Value, usage Usage) Result {
	return newResult(v, usage, &engine.Origin{Language: s.language, Worker: (*sessionWorker)(s)})
}

// sessionWorker keeps Work out of Session's own methods.
type sessionWorker Session

func (w *sessionWorker) Work(work func(*vm.Thread) error) error { return (*Session)(w).work(work) }
