package bytecode

import (
	"encoding/binary"
	"fmt"

	"github.com/xlc-vm/xlc/bytecode/value"
)

// Encode returns the .xlb file of p. The same program always gives the same bytes.
func Encode(p *Program) ([]byte, error) {
	var e encoder
	e.number(int(p.Language))
	e.text(p.Name)
	e.text(p.Source)
	e.flag(p.Optimized)
	e.flag(p.Dynamic)
	writeList(&e, p.Capabilities, e.capability)
	writeList(&e, p.Globals, e.text)
	writeList(&e, p.Scopes, e.scope)
	e.flag(p.Input.Whole)
	e.flag(p.Input.Changed)
	writeList(&e, p.Input.Fields, e.field)
	writeList(&e, p.Notes, e.note)
	e.data(p)
	e.functions(p.Functions)
	if headerSize+len(e.out) > MaxFileSize {
		e.fail("it would be larger than the limit of %d bytes", MaxFileSize)
	}
	if e.err != nil {
		return nil, e.err
	}
	return seal(e.out), nil
}

// encoder writes a body, and remembers the first thing that it could not write.
type encoder struct {
	out []byte
	err error
	// line is that of the last position written.
	line int32
	// listed is how many items have been announced.
	listed int
}

func (e *encoder) fail(format string, args ...any) {
	if e.err == nil {
		e.err = fmt.Errorf("the program cannot be saved: "+format, args...)
	}
}

func (e *encoder) long(n int64) { e.out = binary.AppendVarint(e.out, n) }

func (e *encoder) number(n int) { e.long(int64(n)) }

func (e *encoder) count(items int) {
	if e.listed += items; e.listed > MaxFileItems {
		e.fail("it has more items than the limit of %d", MaxFileItems)
	}
	e.number(items)
}

func (e *encoder) flag(set bool) { e.long(value.Bool(set).Int64()) }

func (e *encoder) text(s string) {
	e.number(len(s))
	e.out = append(e.out, s...)
}

func (e *encoder) position(at value.Position) {
	e.number(int(at.Line - e.line))
	e.number(int(at.Column))
	e.line = at.Line
}

func writeList[T any](e *encoder, items []T, write func(T)) {
	e.count(len(items))
	for _, item := range items {
		write(item)
	}
}

func (e *encoder) capability(c Capability) {
	e.text(c.Name)
	e.number(int(c.Convention.Subject))
	e.flag(c.Convention.Labelled)
	e.number(int(c.Convention.Children))
	e.text(c.Convention.Names)
	e.number(int(c.Convention.Result))
}

func (e *encoder) scope(s Scope) {
	e.number(int(s.Parent))
	writeList(e, s.Entries, e.text)
}

func (e *encoder) field(f Field) {
	e.text(f.Name)
	e.number(int(f.Type))
	e.flag(f.Nested)
}

func (e *encoder) note(n Note) {
	e.number(int(n.Kind))
	e.text(n.Message)
	e.position(n.Position)
}

// functions starts with the numbers of all instructions and operands, so that the decoder can allocate them at once.
func (e *encoder) functions(functions []Function) {
	instrs, operands := 0, 0
	for i := range functions {
		instrs += len(functions[i].Code)
		for pc := range functions[i].Code {
			operands += len(functions[i].Code[pc].Args)
		}
	}
	e.number(instrs)
	e.number(operands)
	writeList(e, functions, e.function)
}

func (e *encoder) function(f Function) {
	e.text(f.Name)
	e.number(int(f.Scope))
	e.number(int(f.Params))
	e.flag(f.Variadic)
	e.flag(f.General)
	e.number(int(f.Registers))
	e.number(int(f.Captures))
	writeList(e, f.Code, e.instr)
}

func (e *encoder) instr(instr Instr) {
	if !instr.Op.Valid() {
		e.fail("%d is not an opcode", instr.Op)
		return
	}
	form := instr.Op.Form()
	if !Within(len(instr.Args), form.MinArgs, form.MaxArgs) ||
		form.Cap == Never && instr.Cap != 0 || form.Target == NoTarget && instr.Target != 0 {
		e.fail("a %s does not have the form of its opcode", instr.Op)
	}
	e.number(int(instr.Op))
	if form.Cap != Never {
		e.number(int(instr.Cap))
	}
	if form.Writes {
		e.number(int(instr.Dst))
	}
	if form.Target != NoTarget {
		e.number(int(instr.Target))
	}
	if form.MinArgs != form.MaxArgs {
		e.number(len(instr.Args))
	}
	for _, arg := range instr.Args {
		e.number(int(arg))
	}
	e.position(instr.Position)
}
