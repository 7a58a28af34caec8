// Package engine sets up each engine for a script in the fastest way that it documents: the script is compiled once, the
// machine is reused, and the input is converted to the engine's own values beforehand.
//
// A script is given n, which is the size of the work, and perhaps one list. It may call the Go function [Fee], and it
// gives a number or a string.
package engine

import (
	"time"
)

// The engines' names.
const (
	Hyperlambda = "xlc-hl"
	XLang       = "xlc-x"
	Expr        = "expr"
	CEL         = "cel-go"
	Starlark    = "starlark-go"
	Tengo       = "tengo"
	GopherLua   = "gopher-lua"
	Goja        = "goja"
	CLua        = "lua5.4"
	Go          = "go"
)

// Engine runs scripts in one language.
type Engine struct {
	Name string
	// Peer is whether it is one of the Go engines that xlc is measured against.
	Peer bool
	// Prepare does all that can be done ahead of a run.
	Prepare func(script string, in Input) (*Job, error)
	// Fresh makes a new machine with as little set-up as it allows, and evaluates a line in it.
	Fresh func(line string) *Job
}

// All returns the engines. C Lua is among them even where it is not installed.
func All() []Engine {
	return []Engine{
		xlc(Hyperlambda),
		xlc(XLang),
		{Expr, true, prepareExpr, freshExpr},
		{CEL, true, prepareCEL, freshCEL},
		{Starlark, true, prepareStarlark, freshStarlark},
		{Tengo, true, prepareTengo, freshTengo},
		{GopherLua, true, prepareGopherLua, freshGopherLua},
		{Goja, true, prepareGoja, freshGoja},
		{Name: CLua, Prepare: prepareCLua},
	}
}

// Job is work that is ready to be run any number of times.
type Job struct {
	// Time does the work so many times, and says how long that took.
	Time func(runs int) (time.Duration, error)
	// Result returns what the last run gave, as a Go number, string or bool. It is nil for work without a result.
	Result func() (any, error)
	// Close, if it is not nil, releases what the job holds.
	Close func()
	// External is whether the work is done in another process.
	External bool
	// Fallbacks are xlc's notes on code that it left in the slower, general form.
	Fallbacks []string
}

// NewJob returns the job of calling run. Its result is converted by export, which is not timed.
func NewJob[T any](run func() (T, error), export func(T) (any, error)) *Job {
	var last T
	return &Job{
		Time: func(runs int) (_ time.Duration, err error) {
			var result T
			start := time.Now()
			for i := 0; i < runs && err == nil; i++ {
				result, err = run()
			}
			last = result
			return time.Since(start), err
		},
		Result: func() (any, error) { return export(last) },
	}
}

// Plain is the export of a result that is a Go value already.
func Plain[T any](result T) (any, error) { return result, nil }

// Fee is the Go function that scripts call as fee. Its results are small, so that sums of them fit 32 bits.
func Fee(amount, rate int64) int64 { return (amount*rate + 50) / 100 % 7 }

// Input is what a script is given. At most one of the lists is set.
type Input struct {
	N       int       `json:"n" expr:"n"`
	Numbers []int     `json:"numbers,omitempty" expr:"numbers"`
	Words   []string  `json:"words,omitempty" expr:"words"`
	Records []*Record `json:"records,omitempty" expr:"records"`
}

// Record is a line of an order. The price is in cents, and no two records have the same rank.
type Record struct {
	ID       int    `json:"id" expr:"id"`
	Region   string `json:"region" expr:"region"`
	Price    int    `json:"price" expr:"price"`
	Quantity int    `json:"quantity" expr:"quantity"`
	Paid     bool   `json:"paid" expr:"paid"`
	Rank     int    `json:"rank" expr:"rank"`
}

// builder makes an engine's own values.
type builder[T any] struct {
	number func(int) T
	text   func(string) T
	flag   func(bool) T
	list   func([]T) T
	object func(keys []string, values []T) T
}

// list returns the input's list as an engine's value, and its name. Without one, it is an empty list of numbers.
func list[T any](in Input, b builder[T]) (name string, value T) {
	switch {
	case in.Records != nil:
		keys := []string{"id", "region", "price", "quantity", "paid", "rank"}
		return "records", b.list(mapped(in.Records, func(r *Record) T {
			return b.object(keys, []T{
				b.number(r.ID), b.text(r.Region), b.number(r.Price), b.number(r.Quantity), b.flag(r.Paid), b.number(r.Rank),
			})
		}))
	case in.Words != nil:
		return "words", b.list(mapped(in.Words, b.text))
	}
	return "numbers", b.list(mapped(in.Numbers, b.number))
}

func mapped[A, B any](items []A, f func(A) B) []B {
	out := make([]B, len(items))
	for i, item := range items {
		out[i] = f(item)
	}
	return out
}
