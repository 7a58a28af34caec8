package vm

// connect lets instructions do the work of the one that follows them, which saves its dispatch. That one stays where it
// is, for jumps to it and for when the first has fallen back on its step.
func (s *selector) connect() {
	for i := range len(s.code) - 1 {
		switch in, next := &s.code[i], &s.code[i+1]; in.op {
		case opChild, opChildK, opChildAt:
			in.target = in.at(int32(in.span))
		case opRaise, opRemainder:
			in.tested = s.fuse && next.b == in.a && (next.op == opWithin || next.op == opLess || next.op == opAtMost || next.op == opIsNot)
		case opFirst:
			if s.fuse && next.op == opRest && next.a == in.b && next.b == in.b && in.a != in.b {
				in.op = opSplit
			}
		}
	}
	for i := len(s.code) - 2; i >= 0 && s.fuse; i-- {
		switch in := &s.code[i]; {
		case in.op == opIsPair && in.mask == equal && in.target != nil && in.target.op == opSplit && in.target.b == in.b:
			in.op = opLoopSplit
		case in.op == opJump && in.fuel <= 0:
			in.stand(*in.target)
		default:
			in.lead(&s.code[i+1])
		}
	}
}

// stand makes a jump forward a copy of its target, if that never goes on to its own neighbour. The copy still falls back
// on the jump.
func (in *instr) stand(target instr) {
	switch target.op {
	case opJump, opLoopNext, opLoopChild:
		target.fuel += in.fuel
	case opReturn, opReturnK:
		target.fuel -= in.fuel
	default:
		return
	}
	target.step = in.step
	*in = target
}

// lead makes an instruction on the way to a call go straight on to the next.
func (in *instr) lead(next *instr) {
	switch [2]opcode{in.op, next.op} {
	case [2]opcode{opCaptured, opJumpClosure}:
		in.op = opCallee
	case [2]opcode{opJumpNoClosure, opJump}:
		in.op = opJumpClosure
	case [2]opcode{opMove, opCall}:
		in.op = opPass
	case [2]opcode{opMove, opInvoke}:
		in.op = opPassKnown
	case [2]opcode{opMove, opTailCall}:
		in.op = opPassOn
	}
}
