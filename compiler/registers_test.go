package compiler_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/xlc-vm/xlc/bytecode"
	"github.com/xlc-vm/xlc/compiler"
)

func finish(b *compiler.Builder, f *compiler.Function) bytecode.Function {
	f.Finish()
	return b.Program.Functions[f.Index]
}

func TestTemporariesAreReused(t *testing.T) {
	b := newBuilder(bytecode.XLang)
	f := b.Function("", 0)
	last := f.Param()
	for range 10_000 {
		last = f.Value(bytecode.CallSlot, 1, last)
	}
	f.Do(bytecode.Return, 0, last)
	assert.EqualValues(t, 2, finish(b, f).Registers)
}

func TestParametersComeFirst(t *testing.T) {
	b := newBuilder(bytecode.XLang)
	f := b.Function("", 0)
	early := f.Value(bytecode.CallSlot, 1)
	f.Param() // never used
	second, rest := f.Param(), f.RestParam()
	f.Do(bytecode.TailCall, 0, rest, second, early)
	got := finish(b, f)
	assert.Equal(t, []bytecode.Operand{2, 1, 3}, got.Code[1].Args)
	assert.True(t, got.Params == 2 && got.Variadic)
}

func TestAHandlerKeepsItsRegister(t *testing.T) {
	b := newBuilder(bytecode.XLang)
	f := b.Function("", 0)
	handler := f.Label()
	f.Emit(bytecode.Try, 1, f.Register(), int32(handler))
	inner := f.Value(bytecode.CallSlot, 1)
	f.Place(handler)
	f.Do(bytecode.Return, 0, inner)
	code := finish(b, f).Code
	assert.NotEqual(t, code[0].Dst, code[1].Dst)
}

// generator emits random nested loops and branches, and keeps each instruction's virtual registers.
type generator struct {
	*compiler.Function
	random  *rand.Rand
	virtual []bytecode.Instr
}

func (g *generator) emit(op bytecode.Op, dst bytecode.Operand, to compiler.Label, args ...bytecode.Operand) {
	g.Emit(op, 0, dst, int32(to), args...)
	g.virtual = append(g.virtual, bytecode.Instr{Dst: dst, Args: args})
}

func (g *generator) block(visible []bytecode.Operand, depth int) {
	pick := func() bytecode.Operand { return visible[g.random.IntN(len(visible))] }
	for range 1 + g.random.IntN(5) {
		switch choice := g.random.IntN(5); {
		case choice == 0 && depth > 0:
			start := g.Label()
			g.Place(start)
			g.block(visible, depth-1)
			g.emit(bytecode.JumpIf, 0, start, pick())
		case choice == 1 && depth > 0:
			end := g.Label()
			g.emit(bytecode.JumpIf, 0, end, pick())
			g.block(visible, depth-1)
			g.Place(end)
		case choice == 2:
			g.emit(bytecode.Move, pick(), 0, pick())
		default:
			fresh := g.Register()
			g.emit(bytecode.CallSlot, fresh, 0, pick(), pick())
			visible = append(slices.Clip(visible), fresh)
		}
	}
}

// On any path through the code, a real register must still hold the virtual one that an instruction asked for.
func TestAllocationKeepsLiveValues(t *testing.T) {
	for seed := range uint64(500) {
		b := newBuilder(bytecode.XLang)
		g := generator{Function: b.Function("", 0), random: rand.New(rand.NewPCG(seed, 0))}
		param := g.Param()
		g.block([]bytecode.Operand{param}, 4)
		f := finish(b, g.Function)
		holds := make([]bytecode.Operand, f.Registers)
		holds[0] = param
		for pc := 0; pc < len(f.Code); {
			instr, virtual := f.Code[pc], g.virtual[pc]
			for i, arg := range instr.Args {
				require.Equal(t, virtual.Args[i], holds[arg], "seed %d, instruction %d", seed, pc)
			}
			if pc++; instr.Op != bytecode.JumpIf {
				holds[instr.Dst] = virtual.Dst
			} else if g.random.IntN(2) == 0 {
				pc = int(instr.Target)
			}
		}
	}
}
