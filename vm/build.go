package vm

import (
	"github.com/xlc-vm/xlc/bytecode"
	"github.com/xlc-vm/xlc/bytecode/value"
)

// plan is a bytecode.Plan with its operands, as the linker reads it. Its first part opens the root.
type plan struct {
	parts []part
	// nodes is how many it opens, and size the charge in bytes for carrying it out.
	nodes, size int
}

// part is a step of a plan that takes operands.
type part struct {
	action byte
	// closes is how many nodes end after it.
	closes int32
	// naming is the operand for a node's name. If that is a constant, it is also the name.
	naming bytecode.Operand
	name   value.Name
	// content is the operand for a node's value, or what is spliced in.
	content bytecode.Operand
}

// planOf returns the plan of a Build, or nil if that is not one tree with just the operands for it.
func (f *Function) planOf(s *step) *plan {
	if s.args[0].IsRegister() {
		return nil
	}
	actions, operands := f.constant(s.args[0]).Str(), s.args[1:]
	p, depth := &plan{parts: make([]part, 0, len(operands)/2)}, 0
	for i := range len(actions) {
		switch action := actions[i]; {
		case (depth == 0) != (i == 0):
			return nil
		case action == bytecode.PlanOpen && len(operands) >= 2:
			node := part{action: action, naming: operands[0], content: operands[1]}
			if !node.naming.IsRegister() {
				node.name = value.NameOf(f.constant(node.naming).Str())
			}
			p.parts, p.nodes, operands, depth = append(p.parts, node), p.nodes+1, operands[2:], depth+1
		case i == 0 || action == bytecode.PlanOpen:
			return nil
		case action == bytecode.PlanClose:
			p.parts[len(p.parts)-1].closes++
			depth--
		case len(operands) > 0:
			p.parts, operands = append(p.parts, part{action: action, content: operands[0]}), operands[1:]
		default:
			return nil
		}
	}
	if p.size = p.nodes*value.NodeSize + len(actions); p.nodes == 0 || depth > 0 || len(operands) > 0 {
		return nil
	}
	return p
}

// canBuildInPlace reports whether nothing is copied after a node has been made, which the copy could then include.
func (p *plan) canBuildInPlace() bool {
	return p.nodes == len(p.parts) || len(p.parts) == 2 && p.parts[1].action == bytecode.PlanCopy
}

func (f *Function) constant(o bytecode.Operand) value.Value {
	return f.Program.Portable.Constants[o.Index()]
}

// build carries out a plan, and returns its root. If into is not nil, that gets the root's children instead.
func (t *Thread) build(p *plan, into *value.Node) (root *value.Node, err error) {
	if p == nil {
		return nil, errOperand
	} else if err := t.Alloc(p.size); err != nil {
		return nil, err
	}
	parts, open := p.parts, into
	slab := value.NewSlab(p.nodes)
	if into != nil {
		parts, slab = parts[1:], value.NewSlab(p.nodes-1)
	}
	r, constants := t.window(), t.closure.function.Program.Portable.Constants
	operand := func(o bytecode.Operand) value.Value {
		if o.IsRegister() {
			return *r.at(registerAt(o))
		}
		return constants[o.Index()]
	}
	for i := range parts {
		part := &parts[i]
		if name := part.name; part.action == bytecode.PlanOpen {
			if part.naming.IsRegister() {
				name = value.NameOf(operand(part.naming).Str())
			}
			open = slab.Named(open, name, operand(part.content).OrNil())
		} else if err := t.splice(open, part.action, operand(part.content)); err != nil {
			return nil, err
		}
		for range part.closes {
			root, open = open, open.Parent()
		}
	}
	return root, nil
}

func (t *Thread) splice(into *value.Node, action byte, operand value.Value) error {
	switch {
	case action == bytecode.PlanCopySeveral && operand.Count() < 2:
		return nil
	case action == bytecode.PlanCopy || action == bytecode.PlanCopySeveral:
		return into.AppendCopies(&t.Meter, operand)
	}
	donor := operand.Match()
	if action != bytecode.PlanMove || donor == nil || donor.Parent() != nil {
		return errOperand
	}
	if err := t.Spend(2 * donor.Len()); err != nil {
		return err
	}
	into.Adopt(donor)
	return nil
}

// buildFrom is the step Build for the loop, which may also do the step that adopts the nodes.
func (t *Thread) buildFrom(in *instr, r window) *instr {
	f := t.closure.function
	t.budget.mark = t.Room
	p, into := f.steps[in.step].plan, r.at(in.b).Match()
	if in.op == opBuild || into == nil || into.Frozen() {
		root, err := t.build(p, nil)
		if err != nil {
			return t.unwind(in, err)
		}
		return r.store(in, value.Match(root))
	}
	before, shape := into.Len(), into.Shape()
	_, err := t.build(p, into)
	if into.SetShape(shape); err == nil {
		err = t.Spend(AdoptCost + 2*(into.Len()-before))
	}
	if err != nil {
		return t.unwind(in, err)
	}
	return &f.code[f.steps[in.step+2].at]
}
