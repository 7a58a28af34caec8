package bytecode

import (
	"slices"

	"github.com/xlc-vm/xlc/bytecode/value"
)

// pool numbers everything that a program's constants reach. Each value is listed once and after its parts, so sharing
// survives and a file cannot describe a list or a vector that contains itself. Entry 0 is null, and is not written.
type pool struct {
	*encoder
	// strictStrings is whether the language can tell two strings of equal content apart.
	strictStrings bool
	values        []value.Value
	entries       map[identity]int
	// nodes holds whole trees in document order.
	nodes  []*value.Node
	places map[*value.Node]int
}

// identity is equal for two values that may share an entry.
type identity struct {
	value value.Value
	kind  value.Kind
	text  string
}

// unfinished is the entry of a value whose parts are being listed.
const unfinished = -1

func (e *encoder) data(program *Program) {
	p := &pool{
		encoder: e, strictStrings: program.Language == XLang,
		values: []value.Value{value.Nil}, entries: map[identity]int{{}: 0}, places: map[*value.Node]int{},
	}
	for _, constant := range program.Constants {
		p.add(constant)
	}
	written := value.Reference(program.Input.Written)
	p.add(written)
	for i := 0; i < len(p.nodes); i++ { //nolint:intrange // a node's value may bring in another tree
		p.add(p.nodes[i].Value())
	}
	e.count(len(p.nodes))
	writeList(e, p.values[1:], p.value)
	for i, n := range p.nodes {
		p.node(i, n)
	}
	writeList(e, program.Constants, p.entry)
	p.entry(written)
}

func (p *pool) identify(v value.Value) identity {
	switch k := v.Kind(); {
	case k == value.KindPath, v.IsWideDecimal():
		return identity{kind: k, text: value.Format(v)}
	case k == value.KindSymbol, k >= value.KindString && k <= value.KindGUID && !p.strictStrings:
		return identity{kind: k, text: v.Str()}
	}
	return identity{value: v}
}

// add lists v after its parts, without recursion.
func (p *pool) add(v value.Value) {
	type task struct {
		value.Value
		partsListed bool
	}
	for tasks := []task{{Value: v}}; len(tasks) > 0; {
		next := tasks[len(tasks)-1]
		tasks = tasks[:len(tasks)-1]
		id := p.identify(next.Value)
		switch entry, seen := p.entries[id]; {
		case next.partsListed:
			p.entries[id], p.values = len(p.values), append(p.values, next.Value)
		case entry == unfinished:
			p.fail("a constant contains itself")
		case !seen:
			p.entries[id], tasks = unfinished, append(tasks, task{next.Value, true})
			for _, part := range slices.Backward(parts(next.Value)) {
				tasks = append(tasks, task{Value: part})
			}
			p.addTree(nodeOf(next.Value))
		}
	}
}

func parts(v value.Value) []value.Value {
	if pair := v.Pair(); pair != nil {
		return []value.Value{pair.First, pair.Rest}
	}
	if vector := v.Vector(); vector != nil {
		return vector.Items
	}
	return nil
}

// nodeOf returns the node of a reference or a match, or nil.
func nodeOf(v value.Value) *value.Node {
	if n := v.Node(); n != nil {
		return n
	}
	return v.Match()
}

// addTree lists the whole tree that n is in, since a path can lead anywhere in it.
func (p *pool) addTree(n *value.Node) {
	if _, listed := p.places[n]; listed || n == nil {
		return
	}
	for n.Parent() != nil {
		n = n.Parent()
	}
	for at := range n.Subtree() {
		p.places[at], p.nodes = len(p.nodes), append(p.nodes, at)
	}
}

func (p *pool) entry(v value.Value) { p.number(p.entries[p.identify(v)]) }

func (p *pool) value(v value.Value) {
	k := v.Kind()
	p.number(int(k))
	scale, narrow := v.NarrowScale()
	switch {
	case k <= value.KindAbsent:
		p.long(v.Int64())
	case narrow:
		p.number(int(scale))
		p.long(v.Int64())
	case k == value.KindDecimal:
		p.number(wideScale)
		p.text(value.Format(v))
	case k <= value.KindGUID:
		p.text(v.Str())
	case k == value.KindPath:
		p.path(v.Path())
	case k == value.KindNode, k == value.KindMatch:
		p.number(p.places[nodeOf(v)])
	case k == value.KindPair:
		p.entry(v.Pair().First)
		p.entry(v.Pair().Rest)
	case k == value.KindVector:
		writeList(p.encoder, v.Vector().Items, p.entry)
	default:
		p.fail("a constant is of type %s", k)
	}
}

func (p *pool) path(path *value.Path) {
	text := path.String()
	again, err := value.ParsePath(text)
	sameStep := func(a, b value.Step) bool { return a.Kind == b.Kind && a.Text == b.Text }
	if err != nil || !slices.EqualFunc(path.Steps, again.Steps, sameStep) {
		p.fail("the expression %s does not read back as itself", value.Excerpt(text))
	}
	p.text(text)
}

func (p *pool) node(place int, n *value.Node) {
	distance, flags, origin := 0, int(n.Shape()), n.Origin()
	if n.Parent() != nil {
		distance = place - p.places[n.Parent()]
	}
	if origin != nil {
		if flags |= hasOrigin; origin.Block != 0 {
			flags |= hasBlock
		}
		if origin.Scope != nil {
			p.fail("a constant came out of a sandbox")
		}
	}
	p.number(distance)
	p.text(n.Name())
	p.entry(n.Value())
	p.number(flags)
	if flags&hasOrigin != 0 {
		p.position(origin.Position)
	}
	if flags&hasBlock != 0 {
		p.number(int(origin.Block))
	}
}
