package hyperlambda

import (
	"cmp"

	"github.com/xlc-vm/xlc/bytecode"
	"github.com/xlc-vm/xlc/bytecode/value"
	"github.com/xlc-vm/xlc/compiler/hyperlambda/shape"
)

// outline is the code in a tree, as it is written.
type outline struct {
	signatures bytecode.Signatures
	// blocks[0] is the top, and every block comes after the one around it.
	blocks []block
	// statements are those that have a slot, in the order that they start.
	statements []statement
	faults     []fault
	// builds is whether some slot runs code of any origin.
	builds bool
	// refusal is a fault that the verifier would not see.
	refusal error
}

// block is a node whose children are run.
type block struct {
	node *value.Node
	// function is the name of the dynamic slot that it is part of.
	function string
	// end is how many statements have started when it is over.
	end int
	// outer is the index of the block around it. depth counts those, and sandboxes the whitelists among them.
	outer, depth, sandboxes int
	// copied is whether it runs as the root of a copy.
	copied bool
}

type statement struct {
	node *value.Node
	slot *bytecode.Signature
	// end is how many statements have started when it is over.
	end int
}

// fault is a call of the wrong shape.
type fault struct {
	node *value.Node
	err  error
}

func newOutline(top *value.Node, signatures bytecode.Signatures) *outline {
	o := &outline{signatures: signatures}
	o.add(block{node: top})
	return o
}

func (o *outline) add(b block) {
	if b.depth > bytecode.MaxNesting {
		o.refusal = bytecode.Refuse(bytecode.Syntax, b.node.Position(),
			"the code is nested deeper than the nesting limit of %d", bytecode.MaxNesting)
		return
	}
	index := len(o.blocks)
	o.blocks = append(o.blocks, b)
	for n := b.node.First(); n != nil; n = n.Next() {
		if n.IsData() {
			continue
		}
		if slot := o.signatures(n.Name()); slot != nil {
			o.addStatement(n, slot, index)
		}
	}
	o.blocks[index].end = len(o.statements)
}

func (o *outline) addStatement(n *value.Node, slot *bytecode.Signature, outer int) {
	index := len(o.statements)
	o.statements = append(o.statements, statement{node: n, slot: slot})
	o.builds = o.builds || slot.Has(bytecode.Builds)
	o.refusal = cmp.Or(o.refusal, nameable(slot, n.Position()))
	if err := shape.Check(n, slot); err != nil {
		o.faults = append(o.faults, fault{n, err})
	}
	shape.Blocks(n, slot, func(node *value.Node) {
		inner := o.blocks[outer]
		inner.node, inner.outer, inner.depth, inner.copied = node, outer, inner.depth+1, true
		switch slot.Name {
		case "slots.create", "function":
			inner.function = n.Value().Str()
		case "whitelist":
			inner.sandboxes++
		case "fork", "join":
		default:
			inner.copied = false
		}
		o.add(inner)
	})
	o.statements[index].end = len(o.statements)
}
