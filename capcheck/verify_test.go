package capcheck_test

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	bc "github.com/xlc-vm/xlc/bytecode"
	"github.com/xlc-vm/xlc/bytecode/value"
	"github.com/xlc-vm/xlc/capcheck"
)

// The capabilities of every program here, in the order of slots.
const (
	plain bc.Cap = iota + 1
	loop
	try
	call
	define
	glue
	update
	secret
)

var slots = []bc.Signature{
	{Name: "plain", Min: 1, Max: 2}, {Name: "loop", Powers: bc.Loops}, {Name: "try", Powers: bc.Catches},
	{Name: "call", Powers: bc.Calls}, {Name: "define", Powers: bc.Defines}, {Name: "glue", Powers: bc.Inherent},
	{Name: "update", Subject: bc.MatchedNodes, Result: bc.Updates}, {Name: "secret"},
}

func verify(p *bc.Program) (*capcheck.Verified, error) {
	return capcheck.Verify(p, func(name string) *bc.Signature {
		if i := slices.IndexFunc(slots, func(s bc.Signature) bool { return s.Name == name }); i >= 0 {
			return &slots[i]
		}
		return nil
	}, allow("plain", "loop", "try", "call", "define", "update"))
}

func instr(op bc.Op, slot bc.Cap, target int32, args ...bc.Operand) bc.Instr {
	return bc.Instr{Op: op, Cap: slot, Target: target, Args: args}
}

func function(name string, scope int32, code ...bc.Instr) bc.Function {
	return bc.Function{Name: name, Scope: scope, Registers: 2, Code: append(code, instr(bc.Return, 0, 0, 0))}
}

// The functions of every program here, after the first.
const (
	lent int32 = iota + 1
	private
	capturing
	sandboxed
	nested
	sibling
)

// program has the code in its first function, and three sandboxes: 2 is inside 1, and 3 is beside it.
func program(code ...bc.Instr) *bc.Program {
	p := &bc.Program{
		Constants: []value.Value{value.Int(1)}, Globals: []string{"g"},
		Scopes: []bc.Scope{
			{Entries: []string{"call", "plain", "secret", "signal:lent"}},
			{Parent: 1, Entries: []string{"call", "try", "signal:private"}}, {},
		},
		Functions: []bc.Function{
			function("", 0, code...), function("lent", 0), function("private", 0), function("capturing", 0),
			function("sandboxed", 1), function("nested", 2), function("sibling", 3),
		},
	}
	p.Functions[capturing].Captures = 1
	for i := range slots {
		p.Capabilities = append(p.Capabilities, bc.Capability{Name: slots[i].Name, Convention: slots[i].Convention()})
	}
	return p
}

// inside is program with the code in another function.
func inside(index int32, code ...bc.Instr) *bc.Program {
	p := program()
	p.Functions[index].Code = append(code, p.Functions[index].Code...)
	return p
}

func changed(change func(p *bc.Program)) *bc.Program {
	p := program()
	change(p)
	return p
}

func diagnostics(t *testing.T, p *bc.Program) bc.Diagnostics {
	verified, err := verify(p)
	var list bc.Diagnostics
	require.ErrorAs(t, err, &list)
	require.Nil(t, verified)
	return list
}

func TestHonestProgramsPass(t *testing.T) {
	for i, p := range []*bc.Program{
		program(), // an entry that no instruction carries needs no grant
		program(instr(bc.CallSlot, plain, 0, 1, bc.Constant(0)), instr(bc.JumpIf, loop, 0, 0), instr(bc.Jump, 0, 3)),
		program(instr(bc.Try, try, 1), instr(bc.Intrinsic, glue, 0), instr(bc.SlotValue, plain, 0)),
		program(instr(bc.Closure, define, capturing, 0), instr(bc.SetGlobal, define, 0, 0), instr(bc.GetGlobal, 0, 0)),
		program(instr(bc.Invoke, call, private), instr(bc.Invoke, call, sandboxed), instr(bc.CallEach, update, 0, 0)),
		program(bc.Instr{Op: bc.Move, Dst: bc.Discard, Args: []bc.Operand{0}}),
		inside(capturing, instr(bc.Captured, 0, 0)),
		inside(sandboxed, instr(bc.Invoke, call, lent), instr(bc.Invoke, call, nested), instr(bc.CallSlot, plain, 0, 0)),
		changed(func(p *bc.Program) { p.Constants[0] = value.Match(value.NewNode("", value.Nil).Freeze()) }),
	} {
		verified, err := verify(p)
		require.NoError(t, err, "program %d", i)
		assert.Same(t, p, verified.Program())
	}
}

func TestForgedInstructions(t *testing.T) {
	for fault, programs := range map[string][]*bc.Program{
		"unknown opcode":           {program(instr(200, 0, 0))},
		"wrong number of operands": {program(instr(bc.Move, 0, 0)), program(instr(bc.Move, 0, 0, 0, 0))},
		"writes outside its frame": {
			program(bc.Instr{Op: bc.GetGlobal, Dst: 2}), program(bc.Instr{Op: bc.GetGlobal, Dst: -2}),
		},
		"operand out of range": {
			program(instr(bc.Move, 0, 0, 2)), program(instr(bc.Move, 0, 0, bc.Constant(1))),
			program(instr(bc.Move, 0, 0, math.MinInt32)),
		},
		"target out of range": {
			program(instr(bc.Jump, 0, 2)), program(instr(bc.Jump, loop, -1)), program(instr(bc.Move, 0, 1, 0)),
			program(instr(bc.Invoke, call, 7)), program(instr(bc.Captured, 0, 0)), program(instr(bc.GetGlobal, 0, 1)),
		},
		"handler before it": {program(instr(bc.Try, try, 0))},
		"does not fit its function": {
			program(instr(bc.Closure, define, capturing)), program(instr(bc.Closure, define, sandboxed)),
			inside(sandboxed, instr(bc.Closure, define, private)),
		},
		"cannot reach": {
			program(instr(bc.Invoke, call, capturing)), program(instr(bc.Invoke, call, nested)),
			inside(sandboxed, instr(bc.Invoke, call, private)), inside(sandboxed, instr(bc.Invoke, call, sibling)),
			inside(nested, instr(bc.Invoke, call, private)), inside(nested, instr(bc.Invoke, call, lent)),
		},
		"no valid capability": {
			program(instr(bc.CallSlot, 0, 0, 0)), program(instr(bc.CallSlot, 9, 0, 0)), program(instr(bc.CallSlot, -1, 0, 0)),
			program(instr(bc.Move, plain, 0, 0)), program(instr(bc.Jump, 0, 0)), program(instr(bc.Try, 0, 1)),
			program(instr(bc.Next, 0, 0, 0, 0)), program(instr(bc.JumpUnlessClosure, loop, 0, 0)),
		},
		"beyond the powers of plain": {
			program(instr(bc.Jump, plain, 0)), program(instr(bc.Try, plain, 1)), program(instr(bc.Invoke, plain, private)),
			program(instr(bc.Closure, plain, private)), program(instr(bc.SetGlobal, plain, 0, 0)),
			program(instr(bc.Intrinsic, plain, 0, 0)),
		},
		"does not fit the signature": {
			program(instr(bc.CallSlot, plain, 0)), program(instr(bc.CallSlot, plain, 0, 0, 0, 0)),
			program(instr(bc.Intrinsic, glue, 0, 0)), program(instr(bc.SlotValue, glue, 0)),
			program(instr(bc.CallEach, plain, 0, 0)), program(instr(bc.CallEach, update, 0, 0, 0)),
			changed(func(p *bc.Program) {
				p.Functions[private] = function("", 0, instr(bc.CallSlot, plain, 0, 0, 0))
				p.Functions[private].General = true
			}),
		},
	} {
		for i, p := range programs {
			got := diagnostics(t, p)[0]
			assert.Equal(t, bc.Malformed, got.Kind)
			assert.Contains(t, got.Message, fault, "program %d", i)
		}
	}
}

func TestForgedTables(t *testing.T) {
	thawed := value.NewNode("", value.Nil)
	for fault, changes := range map[string][]func(p *bc.Program){
		"another signature of plain": {func(p *bc.Program) { p.Capabilities[0].Convention.Labelled = true }},
		"not immutable": {
			func(p *bc.Program) { p.Constants[0] = value.Match(thawed) },
			func(p *bc.Program) { p.Constants[0] = value.Reference(thawed) },
			func(p *bc.Program) { p.Constants[0] = value.OfCell(&value.Cell{}) },
		},
		"has no parent": {
			func(p *bc.Program) { p.Scopes[0].Parent = 1 }, func(p *bc.Program) { p.Scopes[0].Parent = -1 },
		},
		"nesting limit": {func(p *bc.Program) {
			for range bc.MaxScopeNesting + 1 {
				p.Scopes = append(p.Scopes, bc.Scope{Parent: int32(len(p.Scopes))})
			}
		}},
		"no function, or no such language": {
			func(p *bc.Program) { p.Functions = nil }, func(p *bc.Program) { p.Language = 2 },
		},
		"not an entry point": {
			func(p *bc.Program) { p.Functions[0].Scope = 1 }, func(p *bc.Program) { p.Functions[0].Captures = 1 },
			func(p *bc.Program) { p.Functions[0].General = true }, func(p *bc.Program) { p.Functions[0].Params = 1 },
			func(p *bc.Program) { p.Input.Whole = true }, func(p *bc.Program) { p.Input.Fields = make([]bc.Field, 1) },
		},
		"impossible frame": {
			func(p *bc.Program) { p.Functions[1].Scope = 4 }, func(p *bc.Program) { p.Functions[1].Scope = -1 },
			func(p *bc.Program) { p.Functions[1].Registers = capcheck.MaxRegisters + 1 },
			func(p *bc.Program) { p.Functions[1].Params = -1 }, func(p *bc.Program) { p.Functions[1].Params = 3 },
			func(p *bc.Program) { p.Functions[1].Params, p.Functions[1].Variadic = 2, true },
			func(p *bc.Program) { p.Functions[1].Captures = -1 }, func(p *bc.Program) { p.Functions[1].Code = nil },
		},
		"runs off its end": {func(p *bc.Program) { p.Functions[1].Code[0].Op = bc.ReturnIfSet }},
	} {
		for i, change := range changes {
			got := diagnostics(t, changed(change))[0]
			assert.Equal(t, bc.Malformed, got.Kind)
			assert.Contains(t, got.Message, fault, "change %d", i)
		}
	}
}

// A function's scope is checked with the function, which may come after a call to it.
func TestCallingAFunctionOfNoScope(t *testing.T) {
	for _, scope := range []int32{-1, 4, math.MinInt32, math.MaxInt32} {
		p := program(instr(bc.Invoke, call, private))
		p.Functions[private].Scope = scope
		assert.Equal(t, bc.Malformed, diagnostics(t, p)[0].Kind)
	}
}

func TestEveryForbiddenCallIsListedInOrder(t *testing.T) {
	on := func(line int32, in bc.Instr) bc.Instr {
		in.Position = value.Position{Line: line, Column: 1}
		return in
	}
	const unknown = secret + 1
	p := program(instr(bc.Return, 0, 0, 0), // so the rest is dead code
		on(9, instr(bc.CallSlot, secret, 0)), on(9, instr(bc.Jump, secret, 3)), on(2, instr(bc.SlotValue, unknown, 0)))
	p.Capabilities = append(p.Capabilities, bc.Capability{Name: "nope"})
	p.Functions[sandboxed] = function("", 1, on(4, instr(bc.CallSlot, secret, 0)))
	p.Functions[nested] = function("", 2, on(5, instr(bc.Try, try, 2)), on(6, instr(bc.CallMove, plain, 0, 0)))
	list := diagnostics(t, p)
	require.EqualError(t, list, `2:1: unknown slot "nope"
4:1: the slot "secret" is not granted
5:1: the slot "try" is not in the vocabulary of the whitelist
6:1: the slot "plain" is not in the vocabulary of the whitelist
9:1: the slot "secret" is not granted`)
	assert.Equal(t, bc.Forbidden, list[0].Kind)
	assert.Equal(t, "nope", list[0].Slot)
}
