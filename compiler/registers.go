package compiler

import "github.com/xlc-vm/xlc/bytecode"

// lifetime is the stretch of code over which a virtual register needs a real one.
type lifetime struct {
	first, last int32
	// next links the registers whose lifetimes end at one instruction, counting from 1.
	next     int32
	register bytecode.Operand
	// mentioned is whether first and last are set, and placed whether register is.
	mentioned, placed bool
}

// loop is a stretch of code that ends in a jump to its start. The zero loop is none.
type loop struct{ start, end, outer int32 }

// allocator gives virtual registers real ones.
type allocator struct {
	lives []lifetime
	// ending has, for each instruction, the first of the registers whose lifetimes end there, counting from 1.
	ending []int32
}

// allocate rewrites code to use few registers, by a linear scan, and returns how many. The receivers get the first.
func (a *allocator) allocate(code []bytecode.Instr, receivers []bytecode.Operand, virtual int) int32 {
	a.lives, a.ending = zeroed(a.lives, virtual), zeroed(a.ending, len(code))
	lives, ending := a.lives, a.ending
	findLifetimes(lives, code, receivers)
	for i := range lives {
		if life := &lives[i]; life.mentioned {
			life.next, ending[life.last] = ending[life.last], int32(i+1)
		}
	}
	var used bytecode.Operand
	free := make([]bytecode.Operand, 0, 16)
	place := func(virtual bytecode.Operand) bytecode.Operand {
		life := &lives[virtual]
		if !life.placed {
			if life.placed = true; len(free) > 0 {
				life.register, free = free[len(free)-1], free[:len(free)-1]
			} else {
				life.register, used = used, used+1
			}
		}
		return life.register
	}
	for _, receiver := range receivers {
		place(receiver)
	}
	for pc := range code {
		instr := &code[pc]
		for i, arg := range instr.Args {
			if arg.IsRegister() {
				instr.Args[i] = place(arg)
			}
		}
		if instr.Op.Form().Writes && instr.Dst.IsRegister() {
			instr.Dst = place(instr.Dst)
		}
		for i := ending[pc]; i != 0; i = lives[i-1].next {
			free = append(free, lives[i-1].register)
		}
	}
	return int32(used)
}

func findLifetimes(lives []lifetime, code []bytecode.Instr, receivers []bytecode.Operand) {
	for _, receiver := range receivers {
		lives[receiver] = lifetime{first: -1, mentioned: true}
	}
	mention := func(register bytecode.Operand, pc, until int32) {
		if life := &lives[register]; life.mentioned {
			life.last = max(life.last, until)
		} else {
			*life = lifetime{first: pc, last: until, mentioned: true}
		}
	}
	for i := range code {
		instr, pc := &code[i], int32(i)
		for _, arg := range instr.Args {
			if arg.IsRegister() {
				mention(arg, pc, pc)
			}
		}
		if instr.Op == bytecode.Try && instr.Dst.IsRegister() {
			mention(instr.Dst, pc, instr.Target)
		} else if instr.Op.Form().Writes && instr.Dst.IsRegister() {
			mention(instr.Dst, pc, pc)
		}
	}
	loops, innermost := findLoops(code)
	for i := 0; i < len(lives) && loops != nil; i++ {
		life := &lives[i]
		for l := loops[innermost[life.last]]; life.mentioned && l != (loop{}) && l.start > life.first; l = loops[l.outer] {
			life.last = l.end
		}
	}
}

// findLoops returns the loops, widened until they nest, and the index of the innermost one around each instruction.
func findLoops(code []bytecode.Instr) (loops []loop, innermost []int32) {
	var ends []int32 // by start, counting from 1
	for pc := range code {
		if instr := &code[pc]; instr.Op.Form().Target == bytecode.CodeTarget && int(instr.Target) <= pc {
			if ends == nil {
				ends = make([]int32, len(code))
			}
			ends[instr.Target] = int32(pc + 1)
		}
	}
	if ends == nil {
		return nil, nil
	}
	loops, innermost = make([]loop, 1), make([]int32, len(code))
	current := int32(0)
	for i, end := range ends {
		pc := int32(i)
		for current != 0 && loops[current].end < pc {
			current = loops[current].outer
		}
		if end != 0 {
			for outer := current; outer != 0 && loops[outer].end < end-1; outer = loops[outer].outer {
				loops[outer].end = end - 1
			}
			loops = append(loops, loop{pc, end - 1, current})
			current = int32(len(loops) - 1)
		}
		innermost[pc] = current
	}
	return loops, innermost
}
