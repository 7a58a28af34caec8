package hyperlambda

import (
	"github.com/xlc-vm/xlc/bytecode"
	"github.com/xlc-vm/xlc/bytecode/value"
	"github.com/xlc-vm/xlc/compiler"
	"github.com/xlc-vm/xlc/compiler/hyperlambda/shape"
)

// RunSlot is the Inherent slot that runs a program in the general form. It takes the frozen tree, the input, and
// whether the result is to be the tree.
const RunSlot = "%run"

// general compiles a tree, which it takes over, in the general form.
func general(b *compiler.Builder, root *value.Node, wantTree bool) (err error) {
	if root.Frozen() {
		if root, err = root.Copy(value.Unmetered()); err != nil {
			return bytecode.Refuse(bytecode.Syntax, value.Position{}, "%v", err)
		}
	}
	o := newOutline(root, b.Signatures)
	if o.refusal != nil {
		return o.refusal
	}
	changes := o.changes()
	b.Program.Dynamic = o.builds || changes.code
	for _, fault := range o.faults {
		if !changes.mayMend(fault.node) {
			b.Note(bytecode.WrongShape, fault.node.Position(), fault.err.Error())
		}
	}

	main := b.Function("", 0)
	tree := b.Constant(value.Match(root))
	result := main.Value(bytecode.Intrinsic, b.Capability(RunSlot), tree, main.Param(), b.Constant(value.Bool(wantTree)))
	main.Do(bytecode.Return, 0, result)
	main.Finish()

	scopes, origins := make([]int32, len(o.blocks)), make([]value.Origin, len(o.blocks))
	for i := range o.blocks {
		block := &o.blocks[i]
		if scopes[i] = scopes[block.outer]; block.sandboxes > o.blocks[block.outer].sandboxes {
			if block.sandboxes > bytecode.MaxScopeNesting {
				return bytecode.Refuse(bytecode.Syntax, block.node.Position(),
					"whitelists are nested deeper than the nesting limit of %d", bytecode.MaxScopeNesting)
			}
			scopes[i] = sandbox(b, scopes[i], block.node.Parent(), changes)
		}
		origins[i] = value.Origin{Position: block.node.Position(), Block: compileBlock(b, block, scopes[i], changes)}
		block.node.SetOrigin(&origins[i])
	}
	if written := root.Child(shape.Arguments); written != nil {
		// An origin of its own tells a copy of it from input that was given.
		written.SetOrigin(&value.Origin{Position: written.Position()})
	}
	b.Program.Input = bytecode.Input{Whole: true, Changed: true}
	declare(&b.Program.Input, root.Freeze())
	return nil
}

// sandbox returns the scope of a whitelist's body. One whose vocabulary is put together at run time is checked then.
func sandbox(b *compiler.Builder, outer int32, whitelist *value.Node, changes *changes) int32 {
	vocabulary := whitelist.Child("vocabulary")
	if vocabulary == nil || changes.lists[vocabulary] || changes.lists[whitelist] {
		return outer
	}
	entries := make([]string, 0, vocabulary.Len())
	for child := range vocabulary.Children() {
		if entry := shape.Entry(child.Name(), child.Value().Str(), child.Value().IsString()); entry != "" {
			entries = append(entries, entry)
		}
	}
	return b.Scope(outer, entries)
}

// compileBlock returns the index of the function for a block, or 0 if it has no statement.
func compileBlock(b *compiler.Builder, block *block, scope int32, changes *changes) int32 {
	var code *blockCode
	for n := block.node.First(); n != nil; n = n.Next() {
		if !shape.IsStatement(n) {
			continue
		}
		if code == nil {
			code = startBlock(b, block.function, scope)
		}
		if changes.mayRename(n) && b.Signatures(n.Name()) == nil {
			// A placeholder. That it has a Block tells the runtime so.
			n.SetOrigin(&value.Origin{Position: n.Position(), Block: code.Index})
		} else {
			code.statement(b, n.Name(), n.Position())
		}
	}
	if code == nil {
		return 0
	}
	code.finish(b)
	return code.Index
}

// CompileBlock compiles a list of statements that is only known at run time. Function 1 is the block.
func CompileBlock(names []string, signatures bytecode.Signatures) (*bytecode.Program, error) {
	b := compiler.NewBuilder(&bytecode.Program{}, signatures)
	main := b.Function("", 0)
	main.Do(bytecode.Return, 0, b.Constant(value.Nil))
	main.Finish()
	code := startBlock(b, "", 0)
	for _, name := range names {
		if err := nameable(signatures(name), value.Position{}); err != nil {
			return nil, err
		}
		code.statement(b, name, value.Position{})
	}
	code.finish(b)
	return b.Done(), nil
}

// nameable refuses the slots that are part of the language, which the verifier would let through.
func nameable(slot *bytecode.Signature, at value.Position) error {
	if slot == nil || !slot.Has(bytecode.Inherent) {
		return nil
	}
	message := "unknown slot " + value.Excerpt(slot.Name)
	return bytecode.Diagnostics{{Kind: bytecode.Forbidden, Message: message, Position: at}}
}

// blockCode is the function of a block, under construction.
type blockCode struct {
	*compiler.Function
	walk, node bytecode.Operand
	end        compiler.Label
}

func startBlock(b *compiler.Builder, name string, scope int32) *blockCode {
	f := b.Function(name, scope)
	f.Header.General = true
	return &blockCode{f, f.Param(), f.Register(), f.Label()}
}

// next has the position of the statement before, which is the one to blame if the list has changed.
func (c *blockCode) next(expected bytecode.Operand) {
	c.Emit(bytecode.Next, 0, c.node, int32(c.end), c.walk, expected)
}

func (c *blockCode) statement(b *compiler.Builder, name string, at value.Position) {
	if c.Len() == 0 {
		c.At = at
	}
	c.next(b.Constant(value.String(name)))
	c.At = at
	c.Do(bytecode.CallSlot, b.Capability(name), c.node)
}

func (c *blockCode) finish(b *compiler.Builder) {
	null := b.Constant(value.Nil)
	c.next(null)
	c.Place(c.end)
	c.Do(bytecode.Return, 0, null)
	c.Finish()
}
