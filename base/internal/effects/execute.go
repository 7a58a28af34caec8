package effects

import (
	"errors"

	"github.com/xlc-vm/xlc/base/internal/hyper"
	"github.com/xlc-vm/xlc/bytecode"
	"github.com/xlc-vm/xlc/bytecode/value"
)

func executeEffects() []effect {
	runs := func(name, alias string, f func(call, *value.Node) error, help string) effect {
		return effect{usage: "path; [arguments]", help: help, onNode: f, Signature: bytecode.Signature{
			Name: name, Aliases: []string{alias}, Group: "read",
			Powers: bytecode.Pinnable | bytecode.Builds | bytecode.MakesPaths,
		}}
	}
	return []effect{
		runs("io.file.execute", "execute-file", execute, "Runs a Hyperlambda file, with the children as its arguments."),
		runs("execute-file", "io.file.execute", unwrapAndExecute, "Unwraps the arguments, and runs a Hyperlambda file."),
	}
}

var errChildBase = errors.New("a child base cannot run a Hyperlambda file")

func execute(c call, n *value.Node) error {
	// Hyperlambda knows nothing of x-lang's bases, so the file would get more than such a caller has.
	if c.vocabulary() != hyper.Vocabulary(c.Thread) {
		return errChildBase
	}
	subject, err := n.Resolve(&c.Meter)
	if err != nil {
		return err
	}
	p, err := c.readable(subject)
	if err != nil {
		return err
	}
	source, err := p.text()
	if err != nil {
		return err
	}
	root, err := hyper.Parse(c.Thread, source)
	if err != nil {
		return p.blame(err)
	}
	heads := []*value.Node{value.NewNode(".filename", subject)}
	if err = c.Alloc(value.NodeSize); n.Len() > 0 && err == nil {
		var arguments *value.Node
		arguments, err = hyper.Arguments(c.Thread, n)
		heads = append(heads, arguments)
	}
	if err != nil {
		return err
	}
	result, err := hyper.Call(c.Thread, root, heads...)
	if err != nil {
		heads[len(heads)-1].Detach() // so that no reference among the arguments leads into the file's tree
		return err
	}
	hyper.Deliver(n, result)
	return nil
}

func unwrapAndExecute(c call, n *value.Node) error {
	if err := hyper.UnwrapLists(c.Thread, n); err != nil {
		return err
	}
	return execute(c, n)
}
