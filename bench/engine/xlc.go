package engine

import (
	"context"

	"github.com/xlc-vm/xlc/base"
)

// FileName returns a name for a script that tells xlc the language of the engine [Hyperlambda] or [XLang].
func FileName(engine string) string {
	if engine == Hyperlambda {
		return "script.hl"
	}
	return "script.x"
}

// NewBase returns the base in which xlc's scripts run. It has the default limits.
func NewBase(options ...base.Option) (*base.Base, error) {
	return base.New(append(options, base.Allow("@pure"), base.Bind("fee", Fee))...)
}

// Compile compiles a script for the engine [Hyperlambda] or [XLang].
func Compile(engine, script string, options ...base.Option) (*base.Program, error) {
	b, err := NewBase(options...)
	if err != nil {
		return nil, err
	}
	return b.Compile(FileName(engine), script)
}

// Running returns the job of running a program on input that it takes as it is.
func Running(program *base.Program, input any) *Job {
	ctx := context.Background()
	job := NewJob(func() (base.Result, error) { return program.Run(ctx, input) }, base.Result.Value)
	for _, note := range program.Notes() {
		if note.Kind == base.KindFallback {
			job.Fallbacks = append(job.Fallbacks, note.String())
		}
	}
	return job
}

// PrepareXLC is the Prepare of the engine [Hyperlambda] or [XLang], with options for its base.
func PrepareXLC(engine, script string, in Input, options ...base.Option) (*Job, error) {
	program, err := Compile(engine, script, options...)
	if err != nil {
		return nil, err
	}
	input, err := program.Prepare(in)
	if err != nil {
		return nil, err
	}
	return Running(program, input), nil
}

func xlc(engine string) Engine {
	file := FileName(engine)
	return Engine{
		Name:    engine,
		Prepare: func(script string, in Input) (*Job, error) { return PrepareXLC(engine, script, in) },
		Fresh: func(line string) *Job {
			return NewJob(func() (base.Result, error) {
				b, err := base.New(base.Allow("@pure"))
				if err != nil {
					return base.Result{}, err
				}
				return b.Eval(context.Background(), file, line, nil)
			}, base.Result.Value)
		},
	}
}
