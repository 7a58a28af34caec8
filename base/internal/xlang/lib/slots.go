// Package lib is x-lang's library: the global functions that are not core forms, and the methods of its classes.
//
// Each file has a table with a row per slot. A row's usage, such as "from:int n:int list", is both what people read and
// the declaration of the slot's arity and argument types, so a function can rely on both.
package lib

import (
	"math"
	"slices"
	"strings"

	"github.com/xlc-vm/xlc/base/internal/xlang/object"
	"github.com/xlc-vm/xlc/bytecode"
	"github.com/xlc-vm/xlc/bytecode/value"
	"github.com/xlc-vm/xlc/vm"
)

// Slots returns the library.
func Slots() []vm.Slot {
	var c catalogue
	c.slots = make([]vm.Slot, 0, 448)
	for _, declare := range [...]func(*catalogue){
		declarePairs, declareOperators, declareNum, declareFloat, declareFn, declareListParts, declareListCalls,
		declareListOrder, declareAssoc, declareVector, declareErr, declareTypes, declareReflection, declareConvert,
		declareStrings, declareChar, declareRegex, declareIo, declareTokenizer, declareInherent,
	} {
		declare(&c)
	}
	return c.slots
}

type catalogue struct{ slots []vm.Slot }

// row declares a slot. In its usage, [x] is optional, x… is any number, and x:type is checked before the call.
type row struct {
	name, usage, help string
	run               vm.Func
}

// add declares pure slots, which are methods of the class unless that is empty, and returns them.
func (c *catalogue) add(class string, rows ...row) []vm.Slot {
	first := len(c.slots)
	for _, r := range rows {
		slot := vm.Slot{Signature: bytecode.Signature{Name: r.name, Group: "pure"}, Usage: r.usage, Help: r.help}
		var types parameters
		for word := range strings.FieldsSeq(r.usage) {
			word, many := strings.CutSuffix(word, "…")
			word, optional := strings.CutSuffix(word, "]")
			if _, name, typed := strings.Cut(word, ":"); typed {
				types.declare(slot.Max, name, many)
			}
			if slot.Max++; many {
				slot.Max = bytecode.Many
			} else if !optional {
				slot.Min++
			}
		}
		if slot.Func = r.run; class != "" {
			slot.Name = class + "." + r.name
		}
		if class != "" || types.checks > 0 {
			slot.Func = checked(slot.Name, types, r.run)
		}
		c.slots = append(c.slots, slot)
	}
	return c.slots[first:]
}

// fast declares a global function that agrees with an instruction.
func (c *catalogue) fast(instruction vm.Fast, r row) *vm.Slot {
	slot := &c.add("", r)[0]
	slot.Fast = instruction
	return slot
}

// inGroup moves slots to another group.
func inGroup(group string, slots []vm.Slot) {
	for i := range slots {
		slots[i].Group = group
	}
}

// looping lets compiled code turn calls of the slots into loops.
func looping(slots []vm.Slot) {
	for i := range slots {
		slots[i].Powers |= bytecode.Loops
	}
}

// costing adds to the fuel for each call of the slots.
func costing(fuel int, slots []vm.Slot) {
	for i := range slots {
		slots[i].Cost = fuel
	}
}

// fault is a method's own error. It becomes an Err whose message begins with the method's name.
type fault struct{ kind, text string }

func (f *fault) Error() string { return f.text }

var (
	errIndex     = &fault{"index", "index out of range"}
	errEmpty     = &fault{"value", "empty list"}
	errOverflow  = &fault{"value", "integer overflow"}
	errNotList   = &fault{"type", "not a list"}
	errNotPair   = &fault{"type", "not a pair"}
	errNotString = &fault{"type", "not a string"}
	errNotChar   = &fault{"type", "not a character"}
	errNotNumber = &fault{"type", "not a number"}
)

type argumentType struct {
	name string
	// kinds has a bit for each kind that is accepted.
	kinds    uint64
	mismatch *fault
}

var argumentTypes = []argumentType{
	{"int", 1 << value.KindLong, &fault{"type", "not an integer"}},
	{"number", 1<<value.KindLong | 1<<value.KindDouble | 1<<value.KindChar, errNotNumber},
	{"string", 1 << value.KindString, errNotString},
	{"char", 1 << value.KindChar, errNotChar},
	{"symbol", 1 << value.KindSymbol, &fault{"type", "not a symbol"}},
	{"list", 1<<value.KindPair | 1<<value.KindNil, errNotList},
	{"vector", 1 << value.KindVector, &fault{"type", "not a vector"}},
	{"regex", 1 << value.KindRegex, &fault{"type", "not a regex"}},
}

// parameters has the types of the first arguments, where they have one. The last is also that of any later ones.
type parameters struct {
	types [3]*argumentType
	// checks is how many arguments are tested.
	checks int
}

func (p *parameters) declare(index int, typeName string, repeats bool) {
	found := slices.IndexFunc(argumentTypes, func(a argumentType) bool { return a.name == typeName })
	p.types[index], p.checks = &argumentTypes[found], index+1
	for ; repeats && index < len(p.types); index++ {
		p.types[index], p.checks = &argumentTypes[found], math.MaxInt
	}
}

// checked tests a slot's arguments, and gives its faults their name.
func checked(name string, p parameters, run vm.Func) vm.Func {
	kinds := [...]uint64{math.MaxUint64, math.MaxUint64, math.MaxUint64}
	for i, want := range p.types {
		if want != nil {
			kinds[i] = want.kinds
		}
	}
	return func(t *vm.Thread, args []value.Value) (result value.Value, err error) {
		// The first few are tested without a loop, which would cost as much as a small slot does.
		if n := min(len(args), p.checks); n > 0 && (!among(kinds[0], args[0]) ||
			n > 1 && (!among(kinds[1], args[1]) || n > 2 && (!among(kinds[2], args[2]) || n > 3))) {
			if f := p.mismatch(args); f != nil {
				return value.Nil, f.in(name)
			}
		}
		if result, err = run(t, args); err != nil {
			if f, ok := err.(*fault); ok { //nolint:errorlint // never wrapped
				return value.Nil, f.in(name)
			}
		}
		return result, err
	}
}

func among(kinds uint64, v value.Value) bool { return kinds>>(v.Kind()&63)&1 != 0 }

func (p parameters) mismatch(args []value.Value) *fault {
	for i, arg := range args[:min(len(args), p.checks)] {
		if want := p.types[min(i, len(p.types)-1)]; want != nil && !among(want.kinds, arg) {
			return want.mismatch
		}
	}
	return nil
}

func (f *fault) in(slot string) error {
	if class, method, ok := strings.Cut(slot, "."); ok {
		return object.Fail(f.kind, class+" "+method+": "+f.text)
	}
	return object.Fail(f.kind, slot+": "+f.text)
}

// test makes a slot of a predicate on one value.
func test(holds func(value.Value) bool) vm.Func {
	return func(_ *vm.Thread, args []value.Value) (value.Value, error) { return value.Bool(holds(args[0])), nil }
}

// pure makes a slot of a function that takes constant time, allocates nothing and cannot fail.
func pure(f func(args []value.Value) value.Value) vm.Func {
	return func(_ *vm.Thread, args []value.Value) (value.Value, error) { return f(args), nil }
}

func isKind(k value.Kind) vm.Func { return test(func(v value.Value) bool { return v.Kind() == k }) }

func long(n int) value.Value { return value.Long(int64(n)) }

// holds calls a predicate.
func holds(t *vm.Thread, predicate value.Value, args ...value.Value) (bool, error) {
	answer, err := t.Call(predicate, args...)
	return err == nil && object.Truth(answer), err
}

// hold returns a cell whose content counts as live until the running slot returns.
func hold(t *vm.Thread, v value.Value) *value.Cell {
	cell := &value.Cell{Value: v}
	t.Keep(value.OfCell(cell))
	return cell
}

// position turns an index that may count from the end into one from the start, and reports whether it is in range.
func position(index int64, length int) (int, bool) {
	if index < 0 {
		index += int64(length)
	}
	return int(index), index >= 0 && index < int64(length)
}
