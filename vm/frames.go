package vm

import (
	"math/bits"
	"slices"
	"unsafe"

	"github.com/xlc-vm/xlc/bytecode/value"
)

// frame is a call that waits for a result.
type frame struct {
	// call is the instruction that made it, or nil for a call from Go.
	call    *instr
	closure *Closure
}

const (
	frameSize = int(unsafe.Sizeof(frame{}))
	// maxNesting bounds the calls from Go that are under way, whatever the depth limit, to protect Go's own stack.
	// Each takes about nestingSize bytes of it.
	maxNesting  = 100_000
	nestingSize = 1024
	// nestingStride is how many of them are charged at a time.
	nestingStride = 64
	// reentryCost is the fuel for a call from Go.
	reentryCost = 8
)

// Descend counts a script's call that a slot carries out itself, against the depth limit. Ascend ends it.
func (t *Thread) Descend() error {
	if int64(t.depth-t.slack) >= t.host.Limits.Depth {
		return t.exhaust(Depth, t.host.Limits.Depth)
	}
	if err := t.nest(); err != nil {
		return err
	}
	t.slack--
	t.limitFrames()
	return nil
}

// Ascend undoes a Descend that succeeded.
func (t *Thread) Ascend() {
	t.slack++
	t.nesting--
}

func (t *Thread) nest() error {
	if t.nesting >= maxNesting {
		return t.exhaust(Depth, min(t.host.Limits.Depth, maxNesting))
	}
	if t.nesting++; t.nesting%nestingStride == 0 {
		// Deep stacks are charged as they grow, so that the memory limit sees them.
		return t.grew(nestingStride * nestingSize)
	}
	return nil
}

// grew charges memory for a stack. That takes no fuel, since it depends on how the program was linked.
func (t *Thread) grew(bytes int) error {
	if t.Room -= int64(bytes); t.Room < 0 {
		return t.MakeRoom()
	}
	return nil
}

// top returns the index of the first register that no running function uses.
func (t *Thread) top() int {
	if t.closure == nil {
		return 0
	}
	return t.base + int(t.closure.function.window)
}

// push makes the running function wait for a result.
func (t *Thread) push(call *instr) error {
	if t.depth >= len(t.frames) {
		if int64(t.depth-t.slack) >= t.host.Limits.Depth {
			return t.exhaust(Depth, t.host.Limits.Depth)
		}
		more := t.depth + 1
		if err := t.grew(more * frameSize); err != nil {
			return err
		}
		t.frames = slices.Grow(t.frames[:t.depth], more)[:t.depth+more]
		t.limitFrames()
	}
	t.frames[t.depth] = frame{call, t.closure}
	t.depth++
	return nil
}

// limitFrames keeps the loop from pushing a frame beyond the depth limit.
func (t *Thread) limitFrames() {
	if most := max(t.host.Limits.Depth+int64(t.slack), int64(t.depth)); int64(len(t.frames)) > most {
		clear(t.frames[most:])
		t.frames = t.frames[:most]
	}
}

// enter makes c the running function, with its registers from base. The arguments may be in those registers or later
// ones. If it fails, the running function is unchanged.
func (t *Thread) enter(c *Closure, base int, self value.Value, args []value.Value) error {
	f := c.function
	if err := t.reserve(base + int(f.window)); err != nil {
		return err
	}
	if err := t.Spend(int(f.cost)); err != nil {
		return err
	}
	registers := t.registers[base:]
	params, next := int(f.Portable.Params), 0
	if !self.IsAbsent() {
		if params > 0 {
			next = 1
		} else if f.Portable.Variadic {
			args = append([]value.Value{self}, args...)
		}
	}
	var surplus value.Value
	if taken := params - next; f.Portable.Variadic && len(args) > taken {
		if err := t.Alloc((len(args) - taken) * value.PairSize); err != nil {
			return err
		}
		surplus = value.List(args[taken:], value.Nil)
	}
	for i := next; i < params; i++ {
		if i-next < len(args) {
			registers[i] = args[i-next]
		} else {
			registers[i] = value.Nil
		}
	}
	if next == 1 {
		registers[0] = self
	}
	if f.Portable.Variadic {
		registers[params] = surplus
		params++
	}
	for unset := f.unset; unset != 0; unset &= unset - 1 {
		registers[bits.TrailingZeros64(uint64(unset))] = value.Nil
	}
	if from := max(params, trackedRegisters); from < int(f.Portable.Registers) {
		clear(registers[from:f.Portable.Registers])
	}
	t.closure, t.base = c, base
	return nil
}

// reserve makes the registers up to top usable.
func (t *Thread) reserve(top int) error {
	if top <= t.high {
		return nil
	}
	high := max(top, t.high+t.high/2)
	if err := t.grew((high - t.high) * value.ValueSize); err != nil {
		return err
	}
	if t.high = high; len(t.registers) <= high {
		t.registers = append(t.registers, make([]value.Value, high+1-len(t.registers))...)
	}
	return nil
}
