package engine

import (
	"encoding/json"
	"errors"

	"github.com/xlc-vm/xlc/base/internal/jsondata"
	"github.com/xlc-vm/xlc/bytecode"
	"github.com/xlc-vm/xlc/bytecode/value"
	"github.com/xlc-vm/xlc/vm"
)

// InputFault is the error of input that cannot be converted.
type InputFault struct{ Err error }

func (f *InputFault) Error() string { return "bad input: " + f.Err.Error() }
func (f *InputFault) Unwrap() error { return f.Err }

// Prepared is input that has been converted to the arguments of one program. Its nodes are frozen.
type Prepared struct {
	program *Program
	args    []value.Value
}

// Prepare converts input, under the host's limits.
func (p *Program) Prepare(input any) (*Prepared, error) {
	prepared := &Prepared{program: p}
	err := p.Work(func(t *vm.Thread) (err error) {
		prepared.args, err = p.arguments(t, nil, input)
		return err
	})
	if err != nil {
		return nil, err
	}
	for _, arg := range prepared.args {
		if n := arg.Match(); n != nil {
			n.Freeze()
		}
	}
	return prepared, nil
}

// arguments appends what the program takes of the input.
func (p *Program) arguments(t *vm.Thread, args []value.Value, input any) (_ []value.Value, err error) {
	switch input := input.(type) {
	case nil:
		args, err = p.withoutInput(t, args)
	case *Prepared:
		args, err = p.fromPrepared(t, args, input)
	case json.RawMessage:
		args, err = p.fromJSON(t, args, input)
	default:
		args, err = p.input.Append(&t.Meter, args, input)
	}
	if err != nil && t.Halted() == nil {
		err = &InputFault{err}
	}
	return args, err
}

func (p *Program) withoutInput(t *vm.Thread, args []value.Value) ([]value.Value, error) {
	switch in := &p.input; {
	case in.Written != nil:
		return in.AppendNode(&t.Meter, args, in.Written)
	case in.Whole && in.Language == bytecode.XLang:
		return append(args, value.Nil), nil
	case in.Whole:
		return append(args, value.Absent()), nil
	}
	for range p.input.Fields {
		args = append(args, value.Absent())
	}
	return args, nil
}

func (p *Program) fromPrepared(t *vm.Thread, args []value.Value, prepared *Prepared) ([]value.Value, error) {
	if prepared == nil || prepared.program != p {
		return nil, errors.New("it was not prepared for this program")
	}
	if !p.input.Changed {
		return prepared.args, nil
	}
	for _, arg := range prepared.args {
		if n := arg.Match(); n != nil {
			private, err := n.Copy(&t.Meter)
			if err != nil {
				return nil, err
			}
			arg = value.Match(private)
		}
		args = append(args, arg)
	}
	return args, nil
}

func (p *Program) fromJSON(t *vm.Thread, args []value.Value, text []byte) ([]value.Value, error) {
	// The copy keeps results apart from the caller's buffer.
	if err := t.Alloc(len(text)); err != nil {
		return nil, err
	}
	decoder, _ := p.decoders.Get().(*jsondata.Decoder)
	if decoder == nil {
		decoder = jsondata.NewDecoder(p.input.Language, *p.input.Input)
	}
	defer p.decoders.Put(decoder)
	decoded, err := decoder.Arguments(&t.Meter, string(text))
	return append(args, decoded...), err
}
