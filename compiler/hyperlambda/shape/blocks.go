// Package shape says how Hyperlambda's statements are put together: which lists of nodes are code, and which calls are
// of the wrong shape. The compiler reports by these rules, and the slots fail by them.
package shape

import (
	"strings"

	"github.com/xlc-vm/xlc/bytecode"
	"github.com/xlc-vm/xlc/bytecode/value"
)

// The names of nodes that mean something to the language.
const (
	Arguments = ".arguments"
	Lambda    = ".lambda"
	Catch     = ".catch"
	Finally   = ".finally"
	// Trace is the child of log.error and log.fatal that is never run.
	Trace = "exception"
	// NodeReference is the node that list unwrapping gives a reference.
	NodeReference = "node_reference"
)

// Blocks visits each node whose children the statement n runs, or stores to be run, in the order that they run.
// Data that only eval or invoke may run is not among them.
func Blocks(n *value.Node, slot *bytecode.Signature, visit func(block *value.Node)) {
	var first, second, third *value.Node
	switch slot.Name {
	case "if", "else-if", "while":
		if first = n; n.Value().IsNil() {
			second = n.Child(Lambda)
		}
	case "else", "case", "default", "and", "or", "get-first-value", "for-each", "map", "filter", "include", "sort",
		"slots.create", "function", "fork", "semaphore", "strings.builder", "set-x":
		first = n
	case "try":
		first = n
		second, third = Handlers(n)
	case "eval", "log.debug", "log.info", "log.error", "log.fatal":
		if n.Value().IsNil() {
			first = n
		}
	case "context", "whitelist":
		first = n.Child(Lambda)
	case "switch", "join":
		for child := range n.Children() {
			if !child.IsData() {
				visit(child)
			}
		}
	default:
		if slot.Runs {
			first = n
		}
	}
	for _, block := range [...]*value.Node{first, second, third} {
		if block != nil {
			visit(block)
		}
	}
}

// IsStatement reports whether a node of a block is run.
func IsStatement(n *value.Node) bool {
	if parent := n.Parent(); n.Name() == Trace && parent != nil {
		return parent.Name() != "log.error" && parent.Name() != "log.fatal"
	}
	return !n.IsData()
}

// Handlers returns the .catch and the .finally of a try. Either may be nil.
func Handlers(try *value.Node) (catch, finally *value.Node) {
	next := try.Next()
	if next != nil && next.Name() == Catch {
		catch, next = next, next.Next()
	}
	if next != nil && next.Name() == Finally {
		finally = next
	}
	return catch, finally
}

// Entry returns the vocabulary entry for a child of a whitelist's vocabulary, or "" if it can name no slot.
func Entry(name, pin string, pinned bool) string {
	switch {
	case strings.Contains(name, ":"):
		return ""
	case pinned:
		return name + ":" + pin
	}
	return name
}

// FailureFields are the names of the children of a .catch's .arguments, in order.
var FailureFields = [...]string{"message", "type", "status", "public", "field"}
