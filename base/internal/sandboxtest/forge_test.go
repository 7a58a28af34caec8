package sandboxtest

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/xlc-vm/xlc/base/internal/catalog"
	"github.com/xlc-vm/xlc/bytecode"
	"github.com/xlc-vm/xlc/bytecode/value"
)

// forger changes a program in ways that no compiler would, but that the verifier is likely to accept.
type forger struct {
	*rand.Rand
	*bytecode.Program
	// function and pc are where the change is made.
	function *bytecode.Function
	pc       int
}

func forge(p *bytecode.Program, random *rand.Rand) {
	f := &forger{Rand: random, Program: p, function: &p.Functions[random.IntN(len(p.Functions))]}
	f.pc = f.IntN(len(f.function.Code))
	pick(random,
		f.changeOperand, f.changeOperand, f.changeOperand, f.changeTarget, f.changeSlot, f.changeSlot, f.replace,
		f.insert, f.insert, f.insert, f.repeat, f.swap, f.changeFrame, f.changeProgram, f.changeConstant,
	)()
}

func pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

func (f *forger) instr() *bytecode.Instr { return &f.function.Code[f.pc] }

func (f *forger) register() bytecode.Operand {
	f.function.Registers = max(f.function.Registers, 1)
	if near := f.function.Code[max(f.pc-1-f.IntN(3), 0)]; near.Dst > 0 && f.IntN(2) == 0 {
		return near.Dst
	}
	return bytecode.Operand(f.Int32N(f.function.Registers))
}

func (f *forger) operand() bytecode.Operand {
	switch n := f.IntN(8); {
	case n < 5:
		return f.register()
	case n < 7 && len(f.Constants) > 0:
		return bytecode.Constant(f.IntN(len(f.Constants)))
	}
	f.Constants = append(f.Constants, f.constant())
	return bytecode.Constant(len(f.Constants) - 1)
}

func (f *forger) constant() value.Value {
	path, _ := value.ParsePath(pick(f.Rand, "..", "../**", "./*", "-", "*/#", "@.a/{.}", "*/[0,2]", "*/={-}", "0/+"))
	tree := value.NewNode("", value.Nil)
	tree.Add(pick(f.Rand, ".a", "probe", "eval", "return"), value.OfPath(path)).Add(".lambda", value.Int(1))
	return pick(f.Rand,
		value.Nil, value.Absent(), value.Bool(true), value.Int(-1), value.Int(2), value.Long(0), value.Long(1<<40),
		value.Long(math.MinInt64), value.Double(math.NaN()), value.NarrowDecimal(15, 1), value.Char('a'), value.Time(1),
		value.String(pick(f.Rand, "", "probe", "a", "()", "(c)", "(m)", "(()s)", ")(", "((")), value.Symbol("probe"),
		value.List([]value.Value{value.Symbol("probe"), value.Long(1)}, pick(f.Rand, value.Nil, value.Long(2))),
		value.OfPath(path), value.OfPath(path), value.Match(tree.Freeze()),
	)
}

// capability adds a slot that has the power to the table. It may be one that is withheld, or internal to the language.
func (f *forger) capability(power bytecode.Power) (bytecode.Cap, *bytecode.Signature) {
	all := catalog.Of(f.Language).All()
	if f.IntN(3) == 0 && power == 0 {
		power = bytecode.Inherent
	}
	slot := &pick(f.Rand, all...).Signature
	for tries := 0; !slot.Has(power) && tries < 4*len(all); tries++ {
		slot = &pick(f.Rand, all...).Signature
	}
	capability := bytecode.Capability{Name: slot.Name, Convention: slot.Convention()}
	if f.IntN(40) == 0 {
		capability.Name = "probe"
	}
	f.Capabilities = append(f.Capabilities, capability)
	return bytecode.Cap(len(f.Capabilities)), slot
}

func (f *forger) target(kind bytecode.TargetKind) int32 {
	count := [...]int{
		bytecode.CodeTarget: len(f.function.Code), bytecode.FunctionTarget: len(f.Functions),
		bytecode.CapturedTarget: int(f.function.Captures), bytecode.GlobalTarget: len(f.Globals),
	}[kind]
	return int32(f.IntN(max(count, 1)))
}

// made returns a new instruction of that opcode, with operands that fit it.
func (f *forger) made(op bytecode.Op) bytecode.Instr {
	form := op.Form()
	instr := bytecode.Instr{Op: op, Target: f.target(form.Target)}
	if form.Writes {
		instr.Dst = pick(f.Rand, f.register(), f.register(), f.register(), bytecode.Discard)
	}
	least, most, power := form.MinArgs, form.MaxArgs, form.Power
	if form.Target == bytecode.CodeTarget && int(instr.Target) <= f.pc {
		power |= bytecode.Loops
	}
	if form.Cap == bytecode.Always || form.Cap == bytecode.Optionally && power != 0 {
		var slot *bytecode.Signature
		instr.Cap, slot = f.capability(power)
		switch {
		case op == bytecode.CallSlot && f.function.General:
			least, most = 1, 1
		case op == bytecode.CallSlot, op == bytecode.CallEach, op == bytecode.Intrinsic:
			least, most = slot.Arity()
		case op == bytecode.Closure:
			least = min(int(f.Functions[instr.Target].Captures), 300)
			most = least
		}
	}
	if most == bytecode.Many {
		most = least + 3
	}
	for range least + f.IntN(most-least+1) {
		instr.Args = append(instr.Args, f.operand())
	}
	return instr
}

func (f *forger) opcode() bytecode.Op {
	for {
		if op := bytecode.Op(f.IntN(64)); op.Valid() {
			return pick(f.Rand, op, op, op, bytecode.CallSlot, bytecode.Intrinsic)
		}
	}
}

func (f *forger) changeOperand() {
	if instr := f.instr(); len(instr.Args) > 0 && f.IntN(4) > 0 {
		instr.Args[f.IntN(len(instr.Args))] = f.operand()
	} else if instr.Op.Form().Writes {
		instr.Dst = f.register()
	}
}

func (f *forger) changeTarget() {
	for f.pc < len(f.function.Code)-1 && f.instr().Op.Form().Target == bytecode.NoTarget {
		f.pc++
	}
	f.instr().Target = f.target(f.instr().Op.Form().Target)
}

// changeSlot keeps as many of the operands as the new slot takes.
func (f *forger) changeSlot() {
	old := *f.instr()
	*f.instr() = f.made(old.Op)
	f.instr().Dst = old.Dst
	copy(f.instr().Args, old.Args)
}

func (f *forger) replace() { *f.instr() = f.made(f.opcode()) }

func (f *forger) insert() { f.put(f.made(f.opcode())) }

func (f *forger) repeat() { f.put(pick(f.Rand, f.function.Code...)) }

func (f *forger) put(instr bytecode.Instr) {
	f.function.Code = slices.Insert(f.function.Code, f.pc, instr)
	for i := range f.function.Code {
		if other := &f.function.Code[i]; other.Op.Form().Target == bytecode.CodeTarget && int(other.Target) > f.pc {
			other.Target++
		}
	}
}

func (f *forger) swap() {
	code, other := f.function.Code, max(f.pc-1-f.IntN(3), 0)
	code[f.pc], code[other] = code[other], code[f.pc]
}

func (f *forger) changeFrame() {
	switch function := f.function; f.IntN(6) {
	case 0:
		function.General = !function.General
	case 1:
		function.Variadic, function.Registers = !function.Variadic, function.Registers+1
	case 2:
		function.Params = int32(f.register())
	case 3:
		function.Scope = int32(f.IntN(len(f.Scopes) + 1))
	default:
		// Registers beyond 63 and 255 take other paths in the linker.
		by := pick[bytecode.Operand](f.Rand, 60, 250, 300)
		function.Registers += int32(by)
		for i := range function.Code {
			instr := &function.Code[i]
			moved := func(o *bytecode.Operand) {
				if *o > bytecode.Operand(function.Params) {
					*o += by
				}
			}
			moved(&instr.Dst)
			for j := range instr.Args {
				moved(&instr.Args[j])
			}
		}
	}
}

func (f *forger) changeProgram() {
	switch input := &f.Input; f.IntN(5) {
	case 0:
		f.Optimized = !f.Optimized
	case 1:
		input.Changed, f.Dynamic = !input.Changed, false
	case 2:
		input.Whole, f.Functions[0].Params = true, 1
	case 3:
		field := bytecode.Field{Name: pick(f.Rand, "n", "name", "rows", "empty"), Nested: f.IntN(2) == 0}
		field.Type = pick(f.Rand, value.KindNil, value.KindNil, value.Kind(f.IntN(int(value.KindVector))))
		input.Whole, input.Fields = false, append(input.Fields, field)
		f.Functions[0].Params = int32(len(input.Fields))
	default:
		f.Globals = append(f.Globals, pick(f.Rand, "probe", "arguments", "eval", "Base", "x"))
	}
	f.Functions[0].Registers = max(f.Functions[0].Registers, f.Functions[0].Params)
}

func (f *forger) changeConstant() {
	if len(f.Constants) > 0 {
		f.Constants[f.IntN(len(f.Constants))] = pick(f.Rand, f.constant(), pick(f.Rand, f.Constants...))
	}
}
