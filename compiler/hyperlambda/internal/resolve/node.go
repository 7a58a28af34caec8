package resolve

import (
	"slices"

	"github.com/xlc-vm/xlc/bytecode"
	"github.com/xlc-vm/xlc/bytecode/value"
)

// node is what the resolver knows of a node of the source, or of one that a slot puts in, such as .dp.
type node struct {
	// source is nil for a node that a slot puts in.
	source   *value.Node
	name     string
	parent   *node
	children []*node
	// index is the place among the parent's children.
	index     int
	role      role
	form      form
	signature *bytecode.Signature
	// runs is whether the children are run.
	runs bool
	// byName indexes many children.
	byName map[string][]int
	// inserted are the nodes that the slot puts before its children while it runs.
	inserted []*node

	facts
	state
}

type role uint8

const (
	data role = iota
	statement
	// body is a node whose children are run although it is not a statement: a root, .lambda, .catch or .finally.
	body
)

// facts last from pass to pass.
type facts struct {
	// promotions are made just before this statement.
	promotions []promotion
	// observed is whether something reads what need not otherwise be made: the value of a condition, the children of a
	// call's result, or the arguments of a .catch.
	observed bool
	// snapshot is whether the value must be copied out of the variable that it came from.
	snapshot bool
	// changed is whether a slot may change the real tree below this node.
	changed bool
	// streamed is whether this loop's body may change the way to its matches.
	streamed bool

	field
	arguments *arguments
	// function is what this root is compiled to, and invoked what invoke makes of this data node.
	function, invoked *function
	scope             *scope
}

// state is what holds at the point that the pass has reached.
type state struct {
	value content
	// opaque is whether the value is unknown, and sealed whether the children are.
	opaque, sealed bool
	// tested is whether the value would be known if the condition were not compiled to jumps.
	tested bool
	// variable is whether value.register is the node's own, and writes counts the stores to it.
	variable bool
	writes   int
	// newName, if renamed, holds the name. renamedChild is set on the parent.
	renamed, renamedChild bool
	newName               operand
	supposed              *supposition
	// cleared is whether the written children are gone, and tails follow those that remain.
	cleared bool
	tails   []tail
	// patched is whether this node, or one below it, is no longer as it was written.
	patched bool

	// real is whether tree holds a node with this one's children. That is the node itself, unless it is a holder, whose
	// name means nothing, and whose value is the node's only if holdsValue.
	real, holder, holdsValue bool
	tree                     operand
	reshapes                 int
	// lazy is whether the node is made real only if it is observed: the result of a call, or a .catch's arguments.
	lazy bool
	// list is the children, if they are only a list. shared is whether some list holds nodes of this one's real tree.
	list   *found
	shared bool
	// optional is whether the node may not exist, in which case its register holds Absent.
	optional bool
	// item is what the value refers to, if it is a node reference, as that of .dp is. It may be no node.
	item *found

	// valueRead and selected are how a field has been used.
	valueRead, selected bool

	// running is whether the statement is being compiled.
	running bool
	// inserting is whether the inserted nodes are in place.
	inserting bool
	block     *block
}

func (n *node) reset() {
	n.state = state{}
	if n.source != nil {
		n.value.literal = n.source.Value()
	}
}

func (n *node) position() value.Position {
	for ; n != nil; n = n.parent {
		if n.source != nil {
			return n.source.Position()
		}
	}
	return value.Position{}
}

// form is a slot, or a family of slots, that the resolver knows by name.
type form uint8

const (
	formOther form = iota
	formIf
	formElseIf
	formElse
	formSwitch
	formCase
	formWhile
	formForEach
	formCollect
	formSort
	formLogic
	formFirstValue
	formBuilder
	formAppend
	formTry
	formReturn
	formDefine
	formCall
	formWhitelist
	formUnwrap
	formReference
	formLog
	formContext
)

func formOf(name string) (f form, runs bool) {
	switch name {
	case "if":
		return formIf, true
	case "else-if":
		return formElseIf, true
	case "else":
		return formElse, true
	case "switch":
		return formSwitch, true
	case "case", "default":
		return formCase, true
	case "while":
		return formWhile, true
	case "for-each":
		return formForEach, true
	case "map", "filter", "include":
		return formCollect, true
	case "sort":
		return formSort, true
	case "and", "or":
		return formLogic, true
	case "get-first-value":
		return formFirstValue, true
	case "strings.builder":
		return formBuilder, true
	case "strings.builder.append":
		return formAppend, false
	case "try":
		return formTry, true
	case "return", "return-value", "return-nodes", "yield":
		return formReturn, false
	case "slots.create", "function":
		return formDefine, true
	case "signal", "execute", "try-signal", "invoke":
		return formCall, false
	case "whitelist":
		return formWhitelist, false
	case "unwrap":
		return formUnwrap, false
	case "log.debug", "log.info", "log.error", "log.fatal":
		return formLog, false
	case "context":
		return formContext, false
	case "reference":
		return formReference, false
	}
	return formOther, false
}

// loops reports whether the statement runs its children afresh for each pass.
func (n *node) loops() bool { return n.form >= formWhile && n.form <= formSort }

func (r *resolver) newNode(name string, parent *node) *node {
	last := len(r.nodes) - 1
	if len(r.nodes[last]) == cap(r.nodes[last]) {
		r.nodes, last = append(r.nodes, make([]node, 0, min(r.count, 1024))), last+1
	}
	r.nodes[last] = r.nodes[last][:len(r.nodes[last])+1]
	r.count++
	n := &r.nodes[last][len(r.nodes[last])-1]
	n.name, n.parent = name, parent
	return n
}

// insert returns the node of that name that n's slot puts before n's children.
func (r *resolver) insert(n *node, name string) *node {
	n.inserting = true
	for _, inserted := range n.inserted {
		if inserted.name == name {
			return inserted
		}
	}
	inserted := r.newNode(name, n)
	inserted.index = -1
	if n.inserted == nil {
		n.inserted = r.lists.Take(1)[:0]
	}
	n.inserted = append(n.inserted, inserted)
	return inserted
}

// mirror makes the nodes for a source tree, and works out which of them are code.
func (r *resolver) mirror(source *value.Node, parent *node, as role) *node {
	return r.mirrorAt(source, parent, as, 0)
}

func (r *resolver) mirrorAt(source *value.Node, parent *node, as role, depth int) *node {
	n := r.newNode(source.Name(), parent)
	n.source, n.role, n.runs, n.value.literal = source, as, as == body, source.Value()
	if depth > bytecode.MaxNesting {
		r.refuse(n, "the tree is nested too deeply")
	}
	if as == statement {
		if n.signature = r.Signatures(n.name); n.signature == nil || n.signature.Has(bytecode.Inherent) {
			r.refuse(n, "%s is not a slot", n.name)
		}
		if n.form, n.runs = formOf(n.name); n.form == formOther {
			n.runs = n.signature.Runs
		} else if n.form == formLog {
			n.runs = source.Value().IsNil()
		}
	}
	if source.Len() > 0 {
		n.children = r.lists.Take(source.Len())[:0]
	}
	for child := source.First(); child != nil; child = child.Next() {
		mirrored := r.mirrorAt(child, n, n.roleOf(child), depth+1)
		mirrored.index = len(n.children)
		n.children = append(n.children, mirrored)
	}
	return n
}

// roleOf decides the role of n's next child.
func (n *node) roleOf(child *value.Node) role {
	follows := func(back int, name string) bool {
		at := len(n.children) - back
		return at >= 0 && n.children[at].name == name
	}
	switch name := child.Name(); {
	case name == ".lambda" && (n.form == formWhitelist || n.form == formContext || n.hasLambda()):
		return body
	case !n.runs:
		return data
	case !child.IsData():
		return statement
	case (name == ".catch" || name == ".finally") && follows(1, "try"),
		name == ".finally" && follows(1, ".catch") && follows(2, "try"):
		return body
	}
	return data
}

// hasLambda reports whether n is an if or a while in the form with a condition and a .lambda.
func (n *node) hasLambda() bool {
	return (n.form == formIf || n.form == formElseIf || n.form == formWhile) && n.source.Value().IsNil()
}

// sibling returns the written sibling at a distance from n, or nil.
func (n *node) sibling(distance int) *node {
	if at := n.index + distance; n.parent != nil && at >= 0 && at < len(n.parent.children) {
		return n.parent.children[at]
	}
	return nil
}

// named returns the indexes of n's written children of that name.
func (n *node) named(name string, indexes []int) []int {
	if len(n.children) <= 32 {
		for i, child := range n.children {
			if child.name == name {
				indexes = append(indexes, i)
			}
		}
		return indexes
	}
	if n.byName == nil {
		n.byName = map[string][]int{}
		for i, child := range n.children {
			n.byName[child.name] = append(n.byName[child.name], i)
		}
	}
	return n.byName[name]
}

// before returns n's last child of that name before the index, counting inserted ones, or nil.
func (n *node) before(name string, index int) *node {
	indexes := n.named(name, make([]int, 0, 8))
	if at, _ := slices.BinarySearch(indexes, index); at > 0 {
		return n.children[indexes[at-1]]
	}
	if at := slices.IndexFunc(n.inserted, func(c *node) bool { return c.name == name }); at >= 0 && n.inserting && index >= 0 {
		return n.inserted[at]
	}
	return nil
}

// top returns the outermost of the data nodes that n is among.
func (n *node) top() *node {
	for n.parent != nil && n.parent.role == data {
		n = n.parent
	}
	return n
}

// isArgument reports whether n is data inside a statement, and not in a block that is running.
func (n *node) isArgument() bool {
	parent := n.top().parent
	return n.role == data && parent != nil && parent.block == nil
}

func (n *node) patch() {
	for ; n != nil && !n.patched; n = n.parent {
		n.patched = true
	}
}
