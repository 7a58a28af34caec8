package batch

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/xlc-vm/xlc/base"
	"github.com/xlc-vm/xlc/base/internal/engine"
	"github.com/xlc-vm/xlc/base/internal/jsondata"
	"github.com/xlc-vm/xlc/bytecode/value"
	"github.com/xlc-vm/xlc/vm"
)

// Evaluator turns records into lines one at a time, for a system that shares out the records itself. It serves one
// goroutine.
type Evaluator struct {
	*plan
	thread *vm.Thread
	json   *jsondata.Decoder
	// rows is used in place of json while it has a table.
	rows rowDecoder

	// decoded is whether any record was well formed. unseen are the places of the names that none had, and others are
	// some names that they did have.
	decoded bool
	unseen  []int
	others  map[string]bool
}

// Record is a JSON text, and the place that its error line would name.
type Record struct {
	File string
	Line int64
	Text string
}

// NewEvaluator returns an evaluator of JSON records. Of the options, Types, Keep and Filter apply.
func NewEvaluator(program *base.Program, options Options) (*Evaluator, error) {
	p, err := newPlan(program, options)
	if err != nil {
		return nil, err
	}
	return p.newEvaluator(), nil
}

func (p *plan) newEvaluator() *Evaluator {
	e := &Evaluator{
		plan: p, thread: vm.NewThread(p.program.Host()), json: jsondata.NewDecoder(p.language, p.input, p.names...),
		rows: rowDecoder{plan: p}, others: map[string]bool{},
	}
	for i := range p.names {
		e.unseen = append(e.unseen, i)
	}
	return e
}

// Close ends the use of e.
func (e *Evaluator) Close() { e.thread.Release() }

// Append appends the line that [Run] would write for a record, with its line end, and reports whether that is an error
// line. There is none for a blank record, or for one that a filter drops.
func (e *Evaluator) Append(ctx context.Context, buf []byte, record Record) (_ []byte, failed bool) {
	text := strings.TrimRight(record.Text, space)
	if text == "" {
		return buf, false
	}
	buf, _, fault := e.evaluate(ctx, buf, text)
	if fault != nil {
		buf = e.appendFailure(buf, place{file: record.File, line: record.Line}, fault)
	}
	return buf, fault != nil
}

// evaluate runs the program on a record, and appends its line unless it fails.
func (e *Evaluator) evaluate(ctx context.Context, buf []byte, record string) (_ []byte, matched bool, fault error) {
	t, start := e.thread, len(buf)
	fault = t.Run(ctx, func() error {
		args, err := e.arguments(record)
		if err != nil {
			return err
		}
		result, err := e.program.Start(t, args...)
		switch {
		case err != nil:
		case e.Filter:
			matched, err = verdict(result)
		default:
			buf = append(e.appendKept(buf), `"result":`...)
			buf, err = jsondata.AppendResult(&t.Meter, buf, e.language, result)
			buf = append(buf, '}', '\n')
		}
		return err
	})
	switch t.Forget(); {
	case fault != nil:
		return buf[:start], false, fault
	case matched && e.rows.table != nil:
		buf = append(append(buf, record...), '\n')
	case matched:
		buf = append(jsondata.AppendLine(buf, record), '\n')
	}
	return buf, matched, nil
}

func (e *Evaluator) arguments(record string) (args []value.Value, err error) {
	if e.rows.table != nil {
		args, err = e.rows.arguments(&e.thread.Meter, record)
	} else {
		args, err = e.json.Arguments(&e.thread.Meter, record)
	}
	if len(e.unseen) > 0 {
		e.noteFields()
	}
	if e.decoded = e.decoded || err == nil; err != nil && e.thread.Halted() == nil {
		return nil, &engine.InputFault{Err: err}
	}
	return args, err
}

// verdict reads a filter's result. Anything but a bool or null is a mistake, which would drop records in silence.
func verdict(result value.Value) (bool, error) {
	if holder := result.Match(); holder != nil {
		if result = holder.Value(); holder.Len() > 0 {
			return false, errors.New("a filter must return true or false, not nodes")
		}
	}
	if !result.IsBool() && !result.OrNil().IsNil() {
		return false, fmt.Errorf("a filter must return true or false, not %s", value.Describe(result))
	}
	return result.Bool(), nil
}

// appendKept starts a line, with those of the kept fields that the last record has.
func (e *Evaluator) appendKept(buf []byte) []byte {
	buf = append(buf, '{')
	for _, field := range e.kept {
		if e.rows.table == nil {
			if raw := e.json.Raw(e.names[field.index]); raw != "" {
				buf = append(jsondata.AppendLine(append(buf, field.label...), raw), ',')
			}
		} else if v, _ := e.rows.field(field.index); !v.IsAbsent() { // a cell that fails its type is kept as text
			with, err := jsondata.AppendResult(value.Unmetered(), append(buf, field.label...), e.language, v)
			if err == nil {
				buf = append(with, ',')
			}
		}
	}
	return buf
}

// place is where a record starts. Only an array's items have a number.
type place struct {
	file       string
	line, item int64
}

// appendFailure appends the error line of the last record.
func (e *Evaluator) appendFailure(buf []byte, at place, fault error) []byte {
	var d base.Diagnostic
	var column int
	if input, ok := fault.(*engine.InputFault); !ok { //nolint:errorlint // a wrapped one is a script's failure
		d = base.Diagnostics(e.program.Explain(fault))[0]
	} else if json, ok := errors.AsType[*jsondata.Error](input); ok {
		d = base.Diagnostic{Kind: base.KindInput, Message: json.Message}
		if at.line += int64(json.Line - 1); at.item == 0 || json.Line > 1 {
			column = json.Column
		}
	} else {
		d = base.Diagnostic{Kind: base.KindInput, Message: input.Err.Error()}
	}
	buf = append(e.appendKept(buf), `"error":{"kind":`...)
	buf = jsondata.AppendString(buf, string(d.Kind))
	buf = jsondata.AppendString(append(buf, `,"message":`...), d.Message)
	buf = appendText(buf, "file", at.file)
	buf = appendNumber(buf, "line", at.line)
	buf = appendNumber(buf, "column", int64(column))
	buf = appendNumber(buf, "item", at.item)
	if d.Line > 0 {
		buf = appendText(buf, "script", d.Position.String())
	}
	return append(buf, "}}\n"...)
}

func appendText(buf []byte, name, text string) []byte {
	if text == "" {
		return buf
	}
	return jsondata.AppendString(append(buf, `,"`+name+`":`...), text)
}

func appendNumber(buf []byte, name string, n int64) []byte {
	if n == 0 {
		return buf
	}
	return strconv.AppendInt(append(buf, `,"`+name+`":`...), n, 10)
}
