package vm

import (
	"slices"

	"github.com/xlc-vm/xlc/bytecode"
)

// registerSet has a bit for each of the first trackedRegisters. Those beyond count as always live.
type registerSet uint64

const trackedRegisters = 64

// setOf returns the set of one register. It is empty for a constant, or a register that is not tracked.
func setOf(o bytecode.Operand) registerSet { return 1 << uint32(o) }

// lacks reports whether o is a register that is known not to be in the set.
func (set registerSet) lacks(o bytecode.Operand) bool { return setOf(o)&^set != 0 }

// maxRounds keeps linking linear. Compiled code needs a round for each level of loops, and seldom more than three.
const maxRounds = 8

// findLive works out which registers each step may read, and so which must be cleared when the function is entered:
// no register can show what an earlier frame left in it.
func (f *Function) findLive() {
	steps := f.steps[:len(f.steps)-1]
	for round, again := 0, true; again; round++ {
		loops, changed := false, false
		for i := len(steps) - 1; i >= 0; i-- {
			s := &steps[i]
			live := f.liveAfter(i)&^setOf(s.dst) | f.liveOnFailure(i)
			if s.Op == bytecode.Try {
				live |= f.steps[i+1].live
			}
			for _, arg := range s.args {
				live |= setOf(arg)
			}
			if round == maxRounds {
				live = ^registerSet(0)
			}
			loops = loops || s.Op.Form().Target == bytecode.CodeTarget && int(s.Target) <= i
			changed = changed || live != s.live
			s.live = live
		}
		again = loops && changed && round < maxRounds
	}
	receivers := f.Portable.Params
	if f.Portable.Variadic {
		receivers++
	}
	f.unset = steps[0].live & (setOf(bytecode.Operand(f.Portable.Registers)) - 1) &^ (setOf(bytecode.Operand(receivers)) - 1)
	if f.params = f.Portable.Params; f.unset != 0 || f.Portable.Variadic || f.Portable.Registers > trackedRegisters {
		f.params = -1
	}
}

// liveAfter returns the registers that are live when a step has succeeded.
func (f *Function) liveAfter(index int) (live registerSet) {
	s := &f.steps[index]
	form := s.Op.Form()
	if !form.Ends {
		live = f.steps[index+1].live
	}
	if form.Target == bytecode.CodeTarget && s.Op != bytecode.Try {
		live |= f.steps[s.Target].live
	}
	return live
}

func (f *Function) liveOnFailure(index int) registerSet {
	if try := f.handler(int32(index)); try != nil {
		return f.steps[try.Target].live &^ setOf(try.dst)
	}
	return 0
}

// dropMoves makes instructions write their results where those are wanted.
func (f *Function) dropMoves() {
	for i := range f.Portable.Code {
		switch s := &f.steps[i]; {
		case s.source() != nil:
			from := *s.source()
			if from == s.dst || s.dst == bytecode.Discard || f.liveAfter(i).lacks(s.dst) {
				s.dropped = true
			} else if writer := f.soleWriter(i, from, s.dst); writer != nil {
				writer.dst, s.dropped = s.dst, true
			}
		case isCall(s.Op):
			f.placeArguments(i)
		}
	}
}

// source returns the operand that a step only moves to its dst, or nil.
func (s *step) source() *bytecode.Operand {
	switch {
	case s.Op == bytecode.Move, s.Op == bytecode.CallMove:
		return &s.args[0]
	case s.Op == bytecode.CallSlot && s.slot.Fast == FastSecond && len(s.args) == 2:
		return &s.args[1]
	}
	return nil
}

// placeArguments has the arguments of a call computed straight into the callee's registers.
func (f *Function) placeArguments(index int) {
	s := &f.steps[index]
	for i, arg := range s.args[:min(len(s.args), lookBack)] {
		to := bytecode.Operand(f.Portable.Registers) + bytecode.Operand(i)
		if slices.Index(s.args, arg) != i || slices.Contains(s.args[i+1:], arg) {
			continue
		}
		if writer := f.soleWriter(index, arg, to); writer != nil {
			if &s.args[0] == &s.Args[0] {
				s.args = slices.Clone(s.Args)
			}
			writer.dst, s.args[i] = to, to
		}
	}
}

// lookBack is how many steps soleWriter searches.
const lookBack = 12

// soleWriter returns the step that computes from only for the step at index, if it could as well write to.
func (f *Function) soleWriter(index int, from, to bytecode.Operand) *step {
	if !(f.liveAfter(index)&^setOf(f.steps[index].dst) | f.liveOnFailure(index)).lacks(from) {
		return nil
	}
	outgoing := int32(to) >= f.Portable.Registers
	for i := index - 1; i >= max(index-lookBack, 0) && !f.steps[i+1].joined; i-- {
		s := &f.steps[i]
		switch form := s.Op.Form(); {
		case s.dropped:
		case form.Target == bytecode.CodeTarget || form.Ends:
			return nil
		case s.dst == from:
			return s
		case s.dst == to, slices.Contains(s.args, from), slices.Contains(s.args, to):
			return nil
		case f.handler(int32(i)) != nil, outgoing && isCall(s.Op):
			return nil
		}
	}
	return nil
}
