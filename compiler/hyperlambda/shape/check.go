package shape

import (
	"errors"
	"fmt"

	"github.com/xlc-vm/xlc/bytecode"
	"github.com/xlc-vm/xlc/bytecode/value"
)

// Check returns the failure that the statement n is bound to meet if it is reached as it stands, or nil.
func Check(n *value.Node, slot *bytecode.Signature) (err error) {
	switch slot.Name {
	case "else-if":
		if err = Else(n); err == nil {
			_, _, err = Branch(n)
		}
	case "if", "while":
		_, _, err = Branch(n)
	case "else":
		err = Else(n)
	case "eq", "neq", "lt", "lte", "mt", "mte":
		if n.Value().IsNil() {
			return Comparison(n.Len())
		}
		err = Comparison(n.Len() + 1)
	case "and", "or":
		err = Count(slot.Name, n.Len(), 2, bytecode.Many)
	case "switch":
		err = Switch(n)
	case "case", "default":
		err = Case(n)
	case "join":
		err = Join(n)
	case "eval":
		err = Eval(n)
	case "whitelist":
		_, _, err = Sections(n, "vocabulary")
	case "context":
		_, _, err = Sections(n, "value")
	case "for-each", "map", "filter", "include", "sort", "invoke", "unwrap", "set-x":
		err = Selects(n)
	default:
		err = Call(n, slot)
	}
	return err
}

// Call checks a statement against the signature of a slot that works on values.
func Call(n *value.Node, slot *bytecode.Signature) error {
	if slot.Subject == bytecode.OwnNode {
		return nil
	}
	if err := Children(n, slot); err != nil {
		return err
	}
	if !slot.Literal && (slot.Subject == bytecode.MatchedValues || slot.Subject == bytecode.MatchedNodes) {
		return Selects(n)
	}
	return nil
}

// Children checks the number of a statement's children against a signature.
func Children(n *value.Node, slot *bytecode.Signature) error {
	if !slot.CountsChildren() {
		return nil
	}
	count := n.Len()
	if slot.Children == bytecode.Dotted {
		for child := range n.Children() {
			if child.Name() != "." {
				count--
			}
		}
	}
	return Count(slot.Name, count, slot.Min, slot.Max)
}

// Count checks that a slot has from least to most children.
func Count(slot string, count, least, most int) error {
	if bytecode.Within(count, least, most) {
		return nil
	}
	wanted, bound := "exactly", least
	switch {
	case least == most:
	case count < least:
		wanted = "at least"
	default:
		wanted, bound = "at most", most
	}
	noun := "children"
	if bound == 1 {
		noun = "child"
	}
	return fmt.Errorf("%s needs %s %d %s, and has %d", slot, wanted, bound, noun, count)
}

// Selects checks that a statement's value is an expression.
func Selects(n *value.Node) error {
	if n.Value().Path() == nil {
		return fmt.Errorf("%s needs an expression as its value, as in %[1]s:x:@.name", n.Name())
	}
	return nil
}

var errComparison = errors.New("a comparison needs a value and one child, or no value and two children")

// Comparison checks the number of a comparison's operands.
func Comparison(operands int) error {
	if operands != 2 {
		return errComparison
	}
	return nil
}

// Branch returns the parts of an if, else-if or while. With a value, n is both. The body is nil if .lambda is missing.
func Branch(n *value.Node) (condition, body *value.Node, err error) {
	if !n.Value().IsNil() {
		return n, n, nil
	}
	if n.Len() == 2 {
		switch first, last := n.First(), n.Last(); {
		case first.Name() != Lambda && last.Name() != Lambda:
			return first, nil, nil
		case first.Name() != Lambda:
			return first, last, nil
		case last.Name() != Lambda:
			return last, first, nil
		}
	}
	return nil, nil, fmt.Errorf("%s needs a value, or exactly two children: a condition and .lambda", n.Name())
}

// Else checks the place of an else or else-if.
func Else(n *value.Node) error {
	if before := n.Prev(); before == nil || before.Name() != "if" && before.Name() != "else-if" {
		return fmt.Errorf("%s must come directly after an if or else-if", n.Name())
	}
	return nil
}

// Switch checks the children of a switch.
func Switch(n *value.Node) error {
	hasCase := false
	for child := n.First(); child != nil; child = child.Next() {
		switch name, null := child.Name(), child.Value().IsNil(); {
		case name == "case" && null:
			return errors.New("a case needs a value")
		case name == "case":
			hasCase = true
		case name != "default":
			return fmt.Errorf("switch takes only case and default, not %s", value.Excerpt(name))
		case !null:
			return errors.New("default takes no value")
		}
	}
	if !hasCase {
		return errors.New("switch needs at least one case")
	}
	return nil
}

// Case checks the place of a case or default.
func Case(n *value.Node) error {
	if parent := n.Parent(); parent == nil || parent.Name() != "switch" {
		return fmt.Errorf("%s must be a child of switch", n.Name())
	}
	return nil
}

// Join checks the children of a join.
func Join(n *value.Node) error {
	for child := range n.Children() {
		if child.Name() != "fork" {
			return fmt.Errorf("join takes only fork, not %s", value.Excerpt(child.Name()))
		}
	}
	return nil
}

// Eval checks that an eval has children or an expression, and not both.
func Eval(n *value.Node) error {
	if !n.Value().IsNil() && (n.Value().Path() == nil || n.First() != nil) {
		return errors.New("eval takes either an expression or children")
	}
	return nil
}

// Sections returns the child of that name and the .lambda of a whitelist or context.
func Sections(n *value.Node, name string) (named, lambda *value.Node, err error) {
	if named, lambda = n.Child(name), n.Child(Lambda); named == nil || lambda == nil {
		return nil, nil, fmt.Errorf("%s needs the children %s and .lambda", n.Name(), name)
	}
	return named, lambda, nil
}

// Declarations checks that the text in each child of a script's own .arguments is the name of a type, or *.
func Declarations(arguments *value.Node) error {
	for child := range arguments.Children() {
		declared := child.Value()
		if _, known := value.KindNamed(declared.Str()); declared.IsString() && !known && declared.Str() != "*" {
			return fmt.Errorf(".arguments declares %s as %s, which is not a type; write one such as string or decimal, or *",
				value.Excerpt(child.Name()), value.Excerpt(declared.Str()))
		}
	}
	return nil
}
