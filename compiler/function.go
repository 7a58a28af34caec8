package compiler

import (
	"github.com/xlc-vm/xlc/bytecode"
	"github.com/xlc-vm/xlc/bytecode/value"
)

// Function assembles one function. Its registers are virtual until Finish, so a front end takes as many as it likes.
type Function struct {
	// Header holds the fields other than the code and the number of registers.
	Header bytecode.Function
	// Index is the function's place in the program.
	Index int32
	// At is the position given to the instructions that are emitted.
	At value.Position

	builder   *Builder
	code      []bytecode.Instr
	receivers []bytecode.Operand
	registers bytecode.Operand
	labels    Label
}

// Label is a place in the code, for use as a target.
type Label int32

// mark is the opcode of the stand-in that holds a label's place until Finish.
const mark bytecode.Op = 255

// Function starts a function. The first one is the program's entry point.
func (b *Builder) Function(name string, scope int32) *Function {
	b.Program.Functions = append(b.Program.Functions, bytecode.Function{})
	f := &b.main
	if len(b.Program.Functions) > 1 {
		f = new(Function)
	}
	f.Header.Name, f.Header.Scope, f.Index = name, scope, int32(len(b.Program.Functions)-1)
	f.builder, f.code = b, b.takeCode()
	return f
}

// Register returns a new register. It is kept from its first mention to its last, and through each loop that it enters
// from outside, so a value that must survive from one pass to the next needs to be set before the loop.
func (f *Function) Register() bytecode.Operand {
	f.registers++
	return f.registers - 1
}

// Param adds a parameter, at any time before RestParam and Finish, and returns its register.
func (f *Function) Param() bytecode.Operand {
	f.Header.Params++
	f.receivers = append(f.receivers, f.Register())
	return f.registers - 1
}

// RestParam adds the parameter that lists the surplus arguments.
func (f *Function) RestParam() bytecode.Operand {
	register := f.Param()
	f.Header.Params, f.Header.Variadic = f.Header.Params-1, true
	return register
}

// Label returns a new label, which Place must be given once.
func (f *Function) Label() Label {
	f.labels++
	return f.labels - 1
}

// Place makes label stand for the next instruction.
func (f *Function) Place(label Label) {
	f.code = append(f.code, bytecode.Instr{Op: mark, Target: int32(label)})
}

// Emit adds an instruction. A target in the code is a Label. Fields that the opcode does not use are ignored.
func (f *Function) Emit(op bytecode.Op, slot bytecode.Cap, dst bytecode.Operand, target int32, args ...bytecode.Operand) {
	if !op.Form().Writes {
		dst = 0
	}
	f.code = append(f.code, bytecode.Instr{Op: op, Cap: slot, Dst: dst, Target: target, Args: f.builder.keep(args), Position: f.At})
}

// Value emits an instruction without a target, and returns the new register that it writes.
func (f *Function) Value(op bytecode.Op, slot bytecode.Cap, args ...bytecode.Operand) bytecode.Operand {
	dst := f.Register()
	f.Emit(op, slot, dst, 0, args...)
	return dst
}

// Do emits an instruction without a target, for its effect.
func (f *Function) Do(op bytecode.Op, slot bytecode.Cap, args ...bytecode.Operand) {
	f.Emit(op, slot, bytecode.Discard, 0, args...)
}

// Move emits dst := from.
func (f *Function) Move(dst, from bytecode.Operand) { f.Emit(bytecode.Move, 0, dst, 0, from) }

// Jump emits a jump of any kind.
func (f *Function) Jump(op bytecode.Op, slot bytecode.Cap, to Label, args ...bytecode.Operand) {
	f.Emit(op, slot, bytecode.Discard, int32(to), args...)
}

// Len returns a place in the code, for Cut.
func (f *Function) Len() int { return len(f.code) }

// Cut removes and returns what has been emitted since that place, so that Paste can put it later.
func (f *Function) Cut(from int) []bytecode.Instr {
	piece := append(f.builder.takeCode(), f.code[from:]...)
	f.code = f.code[:from]
	return piece
}

// Paste emits what Cut returned, which must not be used again.
func (f *Function) Paste(piece []bytecode.Instr) {
	f.code = append(f.code, piece...)
	f.builder.giveCode(piece)
}

// Finish resolves labels, allocates registers, and stores the function in the program.
func (f *Function) Finish() {
	b := f.builder
	b.places = zeroed(b.places, int(f.labels))
	length, operandCount := 0, 0
	for i := range f.code {
		if instr := &f.code[i]; instr.Op == mark {
			b.places[instr.Target] = int32(length)
		} else {
			length, operandCount = length+1, operandCount+len(instr.Args)
		}
	}
	code, operands := make([]bytecode.Instr, 0, length), make([]bytecode.Operand, operandCount)
	for _, instr := range f.code {
		if instr.Op == mark {
			continue
		}
		if instr.Op.Form().Target == bytecode.CodeTarget {
			instr.Target = b.places[instr.Target]
		}
		if count := copy(operands, instr.Args); count > 0 {
			instr.Args, operands = operands[:count:count], operands[count:]
		}
		code = append(code, instr)
	}
	b.giveCode(f.code)
	f.code = nil
	f.Header.Code, f.Header.Registers = code, b.allocate(code, f.receivers, int(f.registers))
	b.Program.Functions[f.Index] = f.Header
}
