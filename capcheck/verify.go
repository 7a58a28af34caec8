// Package capcheck holds vocabularies and the verifier, which proves before a program runs that it can call nothing
// outside its vocabulary.
//
// The verifier trusts neither the compiler nor the file. In one pass it checks each instruction's capability against
// its function's scope, each signature against the host's, the range of every operand, and that control cannot leave
// a function. It infers no types: instructions test them as they run.
package capcheck

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/xlc-vm/xlc/bytecode"
	"github.com/xlc-vm/xlc/bytecode/value"
)

// MaxRegisters is the most registers that one function may have.
const MaxRegisters = 1 << 20

// Verified is a program that has passed Verify. The VM links nothing else.
type Verified struct {
	program    *bytecode.Program
	vocabulary *Vocabulary
}

// Program returns the program, which must not be changed.
func (v *Verified) Program() *bytecode.Program { return v.program }

// Vocabulary returns what the program was verified against.
func (v *Verified) Vocabulary() *Vocabulary { return v.vocabulary }

// Verify checks a program against the host's slots and a vocabulary. The error is a bytecode.Diagnostics, which lists
// every call that is not permitted, reachable or not.
func Verify(p *bytecode.Program, host bytecode.Signatures, vocabulary *Vocabulary) (*Verified, error) {
	v := verifier{Program: p, slots: make([]slot, len(p.Capabilities)), host: vocabulary}
	if err := cmp.Or(v.tables(host), v.narrow(), v.entry()); err != nil {
		return nil, err
	}
	for i := range p.Functions {
		if err := v.function(&p.Functions[i]); err != nil {
			return nil, err
		}
	}
	if len(v.refused) > 0 {
		slices.SortStableFunc(v.refused, func(a, b bytecode.Diagnostic) int {
			return cmp.Or(cmp.Compare(a.Line, b.Line), cmp.Compare(a.Column, b.Column))
		})
		return nil, slices.Compact(v.refused)
	}
	return &Verified{p, vocabulary}, nil
}

type verifier struct {
	*bytecode.Program
	// slots has an entry for each capability.
	slots []slot
	// host is the vocabulary of scope 0, and inner has those of the others.
	host    *Vocabulary
	inner   []*Vocabulary
	refused bytecode.Diagnostics
}

// slot is what the host says of a capability. The signature is nil for an unknown name.
type slot struct {
	*bytecode.Signature
	granted bool
}

func (v *verifier) scope(number int32) *Vocabulary {
	if number == 0 {
		return v.host
	}
	return v.inner[number-1]
}

func malformed(at value.Position, format string, args ...any) error {
	return bytecode.Refuse(bytecode.Malformed, at, "bad bytecode: "+format, args...)
}

func (v *verifier) tables(host bytecode.Signatures) error {
	for i, capability := range v.Capabilities {
		signature := host(capability.Name)
		if signature != nil && signature.Convention() != capability.Convention {
			return malformed(value.Position{}, "compiled for another signature of %s; build it again", capability.Name)
		}
		v.slots[i] = slot{signature, signature != nil && v.host.Grants(signature)}
	}
	for i, constant := range v.Constants {
		if k := constant.Kind(); k > value.KindVector || k == value.KindNode || k == value.KindMatch && !constant.Match().Frozen() {
			return malformed(value.Position{}, "constant %d is not immutable", i)
		}
	}
	return nil
}

func (v *verifier) narrow() error {
	for i, scope := range v.Scopes {
		if !in(scope.Parent, i+1) || v.scope(scope.Parent).Depth() > v.host.Depth()+bytecode.MaxScopeNesting {
			return malformed(value.Position{}, "scope %d has no parent, or is beyond the nesting limit", i+1)
		}
		v.inner = append(v.inner, v.scope(scope.Parent).Exactly(scope.Entries))
	}
	return nil
}

func (v *verifier) entry() error {
	params := len(v.Input.Fields)
	if v.Input.Whole {
		params = 1
	}
	if len(v.Functions) == 0 || v.Language > bytecode.XLang {
		return malformed(value.Position{}, "there is no function, or no such language")
	}
	if main := &v.Functions[0]; main.Scope != 0 || main.Captures != 0 || main.General || int(main.Params) != params {
		return malformed(value.Position{}, "the first function is not an entry point")
	}
	return nil
}

func in[I ~int32 | ~int](index I, length int) bool { return index >= 0 && int(index) < length }

func (v *verifier) function(f *bytecode.Function) error {
	receivers := int(f.Params)
	if f.Variadic {
		receivers++
	}
	if !in(f.Scope, len(v.Scopes)+1) || !in(f.Registers, MaxRegisters+1) || f.Params < 0 || f.Captures < 0 ||
		receivers > int(f.Registers) || len(f.Code) == 0 {
		return malformed(value.Position{}, "function %q has an impossible frame", f.Name)
	}
	for pc := range f.Code {
		instr := &f.Code[pc]
		if !instr.Op.Valid() {
			return malformed(instr.Position, "unknown opcode %d", instr.Op)
		}
		if fault := cmp.Or(v.operands(f, instr), v.target(f, pc), v.capability(f, pc)); fault != "" {
			return malformed(instr.Position, "%s at %d in function %q %s", instr.Op, pc, f.Name, fault)
		}
	}
	if last := &f.Code[len(f.Code)-1]; !last.Op.Form().Ends {
		return malformed(last.Position, "function %q runs off its end", f.Name)
	}
	return nil
}

// Each of the following returns what is wrong with an instruction, or nothing.

func (v *verifier) operands(f *bytecode.Function, instr *bytecode.Instr) string {
	form := instr.Op.Form()
	if !bytecode.Within(len(instr.Args), form.MinArgs, form.MaxArgs) {
		return "has the wrong number of operands"
	}
	if form.Writes && instr.Dst != bytecode.Discard && !in(instr.Dst, int(f.Registers)) {
		return "writes outside its frame"
	}
	for _, arg := range instr.Args {
		if !in(arg, int(f.Registers)) && !in(arg.Index(), len(v.Constants)) {
			return "has an operand out of range"
		}
	}
	return ""
}

func (v *verifier) target(f *bytecode.Function, pc int) string {
	instr := &f.Code[pc]
	limits := [...]int{
		bytecode.NoTarget: 1, bytecode.CodeTarget: len(f.Code), bytecode.FunctionTarget: len(v.Functions),
		bytecode.CapturedTarget: int(f.Captures), bytecode.GlobalTarget: len(v.Globals),
	}
	if !in(instr.Target, limits[instr.Op.Form().Target]) {
		return "has a target out of range"
	}
	switch instr.Op {
	case bytecode.Try:
		if int(instr.Target) <= pc {
			return "has its handler before it"
		}
	case bytecode.Closure:
		if callee := &v.Functions[instr.Target]; callee.Scope != f.Scope || int(callee.Captures) != len(instr.Args) {
			return "does not fit its function"
		}
	case bytecode.Invoke:
		if callee := &v.Functions[instr.Target]; callee.Captures != 0 || !v.reaches(f.Scope, callee) {
			return "calls a function that it cannot reach"
		}
	}
	return ""
}

// reaches reports whether code may call a function: one in its own scope, the body of a sandbox directly inside, or
// one of an outer scope that is lent to it by name.
func (v *verifier) reaches(scope int32, callee *bytecode.Function) bool {
	if callee.Scope == scope || in(callee.Scope-1, len(v.Scopes)) && v.Scopes[callee.Scope-1].Parent == scope {
		return true
	}
	for outer := scope; outer > 0; {
		if outer = v.Scopes[outer-1].Parent; outer == callee.Scope {
			return v.scope(scope).Signals(callee.Name)
		}
	}
	return false
}

func (v *verifier) capability(f *bytecode.Function, pc int) string {
	instr := &f.Code[pc]
	form := instr.Op.Form()
	needed := form.Power
	if form.Target == bytecode.CodeTarget && int(instr.Target) <= pc {
		needed |= bytecode.Loops
	}
	if instr.Cap == 0 && form.Cap != bytecode.Always && needed == 0 {
		return ""
	}
	if form.Cap == bytecode.Never || !in(instr.Cap-1, len(v.slots)) {
		return "has no valid capability"
	}
	name, slot := v.Capabilities[instr.Cap-1].Name, v.slots[instr.Cap-1].Signature
	switch {
	case slot == nil:
		v.refuse(instr, name, "unknown slot %q")
	case !v.slots[instr.Cap-1].granted:
		v.refuse(instr, name, "the slot %q is not granted")
	case f.Scope != 0 && !v.scope(f.Scope).Grants(slot):
		v.refuse(instr, name, "the slot %q is not in the vocabulary of the whitelist")
	case !slot.Has(needed):
		return "is beyond the powers of " + name
	case !fits(f, instr, slot):
		return "does not fit the signature of " + name
	case instr.Op == bytecode.Invoke && callsByName(name) && !v.scope(f.Scope).Signals(v.Functions[instr.Target].Name):
		v.refuse(instr, "signal:"+v.Functions[instr.Target].Name, "the vocabulary has no entry %q")
	}
	return ""
}

func callsByName(slot string) bool {
	return slot == "signal" || slot == "execute" || slot == "try-signal"
}

func fits(f *bytecode.Function, instr *bytecode.Instr, slot *bytecode.Signature) bool {
	switch {
	case instr.Op == bytecode.SlotValue:
		return !slot.Has(bytecode.Inherent)
	case instr.Op == bytecode.CallSlot && f.General:
		return len(instr.Args) == 1
	case instr.Op == bytecode.CallEach && slot.Result != bytecode.Updates:
		return false
	case instr.Op == bytecode.CallSlot, instr.Op == bytecode.CallEach, instr.Op == bytecode.Intrinsic:
		least, most := slot.Arity()
		return bytecode.Within(len(instr.Args), least, most)
	}
	return true
}

func (v *verifier) refuse(instr *bytecode.Instr, name, format string) {
	v.refused = append(v.refused, bytecode.Diagnostic{
		Kind: bytecode.Forbidden, Message: fmt.Sprintf(format, name), Position: instr.Position, Slot: name,
	})
}
