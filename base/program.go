package base

import (
	"context"
	"encoding/json"
	"io"
	"slices"

	"github.com/xlc-vm/xlc/base/internal/engine"
	"github.com/xlc-vm/xlc/bytecode"
)

// Program is a script that has been compiled, verified against a base's vocabulary and linked. It is safe for
// concurrent use.
type Program engine.Program

func (p *Program) engine() *engine.Program { return (*engine.Program)(p) }

// Eval compiles a script and runs it once.
func (b *Base) Eval(ctx context.Context, name, source string, input any) (Result, error) {
	p, err := b.Compile(name, source)
	if err != nil {
		return Result{}, err
	}
	return p.Run(ctx, input)
}

// JSON is JSON text, as the input of a run. It may be a part of other input too.
type JSON = json.RawMessage

// Run runs the program with a fresh state and a full budget. Even if it fails, the result has its [Result.Usage].
//
// The input is nil for none, [JSON], the outcome of [Program.Prepare], or any Go data: structs, maps, slices and
// scalars. Hyperlambda sees it as the node .arguments, and x-lang as the variable arguments. Only the [Program.Fields]
// that the script reads are converted, and the script cannot change it. Fields go by their json tags; methods and
// unexported fields are out of reach.
func (p *Program) Run(ctx context.Context, input any) (Result, error) {
	v, usage, err := p.engine().Run(ctx, input)
	return newResult(v, usage, p.engine().Origin()), err
}

// Prepared is input that has been converted for one program. It is safe for concurrent use.
type Prepared = engine.Prepared

// Prepare converts input once, to be given to many runs of p. Later changes to the input are not seen.
func (p *Program) Prepare(input any) (*Prepared, error) { return p.engine().Prepare(input) }

// Name returns the name under which the program was compiled.
func (p *Program) Name() string { return p.Bytecode().Name }

// Language returns the language that the program was written in.
func (p *Program) Language() Language { return p.Bytecode().Language }

// Needs returns the smallest vocabulary in which the program is accepted, in order. If it is [Program.Dynamic], the
// code that it builds may need more.
func (p *Program) Needs() []string {
	needs := []string{}
	for _, slot := range p.engine().Linked().Slots {
		switch {
		case slot == nil || slot.Has(bytecode.Inherent):
		case slot.GrantedAs != "":
			needs = append(needs, slot.GrantedAs)
		default:
			needs = append(needs, slot.Name)
		}
	}
	slices.Sort(needs)
	return slices.Compact(needs)
}

// Dynamic reports whether the program may build code at run time. Such code is verified before it runs.
func (p *Program) Dynamic() bool { return refuseDynamic(p.engine().Linked()) != nil }

// Fields returns the top-level fields of the input that the program reads or declares. If whole is true, it uses the
// input in other ways too, and is given all of it.
func (p *Program) Fields() (names []string, whole bool) {
	input := &p.Bytecode().Input
	for _, field := range input.Fields {
		names = append(names, field.Name)
	}
	return names, input.Whole
}

// Notes returns the compiler's remarks: calls that will fail if they are reached, of kind [KindShape], and the causes
// of code being left in its slower form, of kind [KindFallback].
func (p *Program) Notes() []Diagnostic {
	portable := p.Bytecode()
	text := sourceText{language: portable.Language, name: portable.Name, source: portable.Source}
	var notes []Diagnostic
	for _, note := range portable.Notes {
		kind := KindFallback
		if note.Kind == bytecode.WrongShape {
			kind = KindShape
		}
		notes = append(notes, Diagnostic{Kind: kind, Message: note.Message, Position: text.locate(note.Position)})
	}
	return notes
}

// Bytecode returns the portable program, which must not be changed.
func (p *Program) Bytecode() *bytecode.Program { return p.engine().Linked().Portable }

// Bytes returns the program as an .xlb file, for [Base.Load].
func (p *Program) Bytes() ([]byte, error) { return bytecode.Encode(p.Bytecode()) }

// Save writes the program as an .xlb file.
func (p *Program) Save(w io.Writer) error {
	xlb, err := p.Bytes()
	if err == nil {
		_, err = w.Write(xlb)
	}
	return err
}

// Listing writes the linked instructions that the VM runs.
func (p *Program) Listing(w io.Writer) error { return p.engine().Linked().Listing(w) }
