package texts

import (
	"github.com/xlc-vm/xlc/base/internal/hyper"
	"github.com/xlc-vm/xlc/base/internal/text"
	"github.com/xlc-vm/xlc/bytecode"
	"github.com/xlc-vm/xlc/bytecode/value"
	"github.com/xlc-vm/xlc/vm"
)

// failureCost is the fuel for a stretch that fails.
const failureCost = 500

func mixin(t *vm.Thread, n *value.Node) error {
	template, err := n.Resolve(&t.Meter)
	if err != nil {
		return err
	}
	rest, err := text.Required(&t.Meter, template, "the text")
	if err != nil {
		return err
	}
	strip := value.Nil
	if err = t.Spend(n.Len()); err == nil && n.Child("strip") != nil {
		strip, err = n.Child("strip").Resolve(&t.Meter)
	}
	// The pieces wait where the memory limit sees them, since scripts run in between.
	pieces := new(value.Vector)
	defer t.Drop(t.Kept())
	t.Keep(value.String(rest))
	t.Keep(value.OfVector(pieces))
	for err == nil {
		var before, stretch string
		if before, stretch, rest, err = cutStretch(&t.Meter, rest); stretch == "" {
			pieces.Items = append(pieces.Items, value.String(before))
			break
		}
		if value.Truth(strip) {
			stretch = ""
		} else if stretch, err = fill(t, n, stretch); err != nil {
			return err
		}
		pieces.Items = append(pieces.Items, value.String(before), value.String(stretch))
		err = t.Alloc(4 * value.ValueSize)
	}
	if err != nil {
		return err
	}
	result, err := text.Result(text.JoinValues(&t.Meter, pieces.Items, ""))
	if err == nil {
		hyper.Deliver(n, result)
	}
	return err
}

// cutStretch finds the first {{…}} in s. If there is none, all of s is before it.
func cutStretch(m *value.Meter, s string) (before, stretch, after string, err error) {
	start, err := text.Index(m, s, "{{")
	if start < 0 {
		return s, "", "", err
	}
	length, err := text.Index(m, s[start:], "}}")
	if length < 0 {
		return s, "", "", err
	}
	end := start + length + len("}}")
	return s[:start], s[start:end], s[end:], nil
}

// fill returns what a stretch gives. One that fails stays as it is, and is logged if the script may log.
func fill(t *vm.Thread, n *value.Node, stretch string) (string, error) {
	filled, failure := run(t, n, stretch[2:len(stretch)-2])
	if failure == nil || t.Halted() != nil {
		return filled, failure
	}
	err := t.Spend(failureCost)
	log := t.Host().Runtimes[bytecode.Hyperlambda].Slot("log.error")
	if err == nil && log != nil && hyper.Vocabulary(t).Grants(&log.Signature) {
		err = log.Statement(t, value.NewNode(log.Name, value.String("strings.mixin: "+failure.Error())))
	}
	return stretch, err
}

func run(t *vm.Thread, n *value.Node, source string) (string, error) {
	root, err := hyper.Parse(t, source)
	if err != nil {
		return "", err
	}
	arguments := value.NewNode(".arguments", value.Nil)
	if err := arguments.AppendCopies(&t.Meter, value.ChildrenOf(n)); err != nil {
		return "", err
	}
	result, err := hyper.Call(t, root, arguments)
	if err != nil {
		return "", err
	}
	if result, err = result.OneValue(); err != nil {
		return "", err
	}
	return text.Of(&t.Meter, result)
}
