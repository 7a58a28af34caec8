package batch

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"runtime"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/xlc-vm/xlc/base"
	"github.com/xlc-vm/xlc/base/internal/engine"
	"github.com/xlc-vm/xlc/base/internal/jsondata"
	"github.com/xlc-vm/xlc/bytecode"
	"github.com/xlc-vm/xlc/bytecode/value"
)

// maxWorkers is far above any use, and keeps a slip of the finger from taking all memory.
const maxWorkers = 1024

// plan is what follows from a program and the options. Workers share it, and it does not change.
type plan struct {
	Options
	program  *engine.Program
	language bytecode.Language
	// input is the program's, with the types that the options add.
	input bytecode.Input
	// names are the input's fields, then the others that the options name. Each has an entry in types.
	names []string
	types []value.Kind
	// scriptFields is how many of the names are the script's own.
	scriptFields int
	kept         []keptField
}

// keptField is a field that is copied to the output.
type keptField struct {
	// index is its place in the plan's names, and label its name as JSON, with a colon.
	index int
	label string
}

func newPlan(program *base.Program, options Options) (*plan, error) {
	if err := options.check(); err != nil {
		return nil, err
	}
	p := &plan{Options: options, program: (*engine.Program)(program), language: program.Language()}
	if p.Workers == 0 {
		p.Workers = runtime.GOMAXPROCS(0)
	}
	if p.Failures == nil {
		p.Failures = io.Discard
	}
	p.input = program.Bytecode().Input
	p.input.Fields, p.scriptFields = slices.Clone(p.input.Fields), len(p.input.Fields)
	for _, field := range p.input.Fields {
		p.names, p.types = append(p.names, field.Name), append(p.types, field.Type)
	}
	for _, name := range slices.Sorted(maps.Keys(p.Types)) {
		if err := p.declare(name, p.Types[name]); err != nil {
			return nil, fmt.Errorf("--types %s:%s: %w", name, p.Types[name], err)
		}
	}
	for i, name := range p.Keep {
		if !slices.Contains(p.Keep[:i], name) {
			p.kept = append(p.kept, keptField{p.indexOf(name), string(jsondata.AppendString(nil, name)) + ":"})
		}
	}
	return p, nil
}

func (o *Options) check() error {
	switch {
	case o.Workers < 0 || o.Workers > maxWorkers:
		return fmt.Errorf("--workers must be from 1 to %d", maxWorkers)
	case !slices.Contains([]Format{"", JSON, JSONLines, CSV, TSV}, o.Format):
		return fmt.Errorf("--format must be json, jsonl, csv or tsv, not %q", o.Format)
	case o.Delimiter >= utf8.RuneSelf || strings.IndexByte("\"\r\n", o.Delimiter) >= 0:
		return errors.New("--delimiter must be an ASCII character, and neither a quote nor a line end")
	case o.SkipRows < 0:
		return errors.New("--skip-rows cannot be negative")
	case o.DecimalMark != 0 && o.DecimalMark != '.' && o.DecimalMark != ',':
		return errors.New("--decimal-mark must be a point or a comma")
	case slices.Contains(o.Keep, "result") || slices.Contains(o.Keep, "error"):
		return errors.New(`--keep cannot copy a field named "result" or "error", since each line has its own`)
	}
	return nil
}

// indexOf returns the place of a name, which it adds if need be.
func (p *plan) indexOf(name string) int {
	if i := slices.Index(p.names, name); i >= 0 {
		return i
	}
	p.names, p.types = append(p.names, name), append(p.types, value.KindNil)
	return len(p.names) - 1
}

func (p *plan) declare(name, typeName string) error {
	kind, err := p.kindNamed(typeName)
	if err != nil {
		return err
	}
	i := p.indexOf(name)
	if p.types[i] != value.KindNil && p.types[i] != kind {
		return fmt.Errorf("the script declares this field as %s", p.types[i])
	}
	switch p.types[i] = kind; {
	case i < len(p.input.Fields):
		p.input.Fields[i].Type = kind
	case p.input.Whole:
		p.input.Fields = append(p.input.Fields, bytecode.Field{Name: name, Type: kind})
	}
	return nil
}

func (p *plan) kindNamed(typeName string) (value.Kind, error) {
	kind, known := value.KindNamed(typeName)
	switch {
	case !known || kind == value.KindNode || kind == value.KindPath:
		return 0, errors.New("expected a type such as string, bool, int, long, decimal, double or date")
	case p.language == bytecode.Hyperlambda || kind == value.KindString || kind == value.KindBool:
		return kind, nil
	// x-lang has one type of integer, and one of fraction.
	case value.IsInteger(value.Scalar(kind, 0)):
		return value.KindLong, nil
	case jsondata.IsNumeric(kind):
		return value.KindDouble, nil
	}
	return 0, errors.New("x-lang has no such type; use string, bool, long or double")
}
