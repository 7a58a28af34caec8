package resolve

import (
	"slices"

	"github.com/xlc-vm/xlc/bytecode"
	"github.com/xlc-vm/xlc/bytecode/value"
)

// The result of map, filter, sort or strings.split is often only gone through, counted or joined. Then it is a list of
// values and of the original nodes, and no node is made or copied. Any other use observes it, which makes it real.

// listed gives n a list as its children. The owner is that of the nodes in it, and leaves whether it may hold values.
func (r *resolver) listed(n *node, list operand, owner *node, leaves bool) {
	r.clear(n)
	n.sealed, n.opaque, n.lazy = false, false, true
	n.list = &found{owner: owner, start: list, list: n, whole: true, leaves: leaves}
}

// observe makes real the list that the matches come from, if any.
func (r *resolver) observe(f found) {
	if f.list != nil {
		r.learn(&f.list.observed)
	}
}

// canList reports whether the result of n may be a list of the matches themselves, which nothing must ever change.
func (r *resolver) canList(n *node, f found) bool {
	switch owner := f.owner; {
	case n.observed || owner == nil:
		return false
	case f.list == nil && (owner.parent == nil || owner.parent == r.imports), owner.changed:
		return false
	}
	f.owner.shared = true
	return true
}

// keyOrder recognises a sort whose body only subtracts the same path of one side from that of the other.
func keyOrder(n *node) (path value.Value, descending, ok bool) {
	if len(n.children) != 1 || n.patched {
		return value.Nil, false, false
	}
	set := n.children[0]
	if target := set.value.literal.Path(); set.name != "set-value" || target == nil || target.String() != "@.result" ||
		len(set.children) != 1 || set.children[0].name != "math.subtract" {
		return value.Nil, false, false
	}
	operands := set.children[0].children
	if !set.children[0].value.literal.IsNil() {
		operands = slices.Concat(set.children, operands)
	}
	if len(operands) != 2 {
		return value.Nil, false, false
	}
	var sides [2]string
	var keys [2]value.Path
	for i, operand := range operands {
		p := operand.value.literal.Path()
		plain := operand == set.children[0] || len(operand.children) == 0 && (operand.name == "." || operand.name == "get-value")
		if !plain || p == nil || len(p.Steps) < 2 || p.Steps[0].Kind != value.StepNearest || p.Steps[1].Kind != value.StepReference ||
			slices.ContainsFunc(p.Steps, func(s value.Step) bool { return s.Inner != nil }) {
			return value.Nil, false, false
		}
		sides[i], keys[i].Steps = p.Steps[0].Name, p.Steps[2:]
	}
	if len(keys[0].Steps) > 0 {
		path = value.OfPath(&keys[0])
	}
	descending = sides == [2]string{".rhs", ".lhs"}
	return path, descending, (descending || sides == [2]string{".lhs", ".rhs"}) && len(keys[0].Steps) == len(keys[1].Steps) &&
		keys[0].String() == keys[1].String()
}

// iterate compiles map, filter, include and sort, whose slots give an iterator that is told the result of each pass.
func (r *resolver) iterate(n *node) {
	why := toIterate
	if n.form == formSort {
		why = toSort
	}
	f := r.matches(n, why)
	listing := n.name == "map" && !n.observed || n.name != "include" && n.name != "map" && r.canList(n, f)
	items := f
	switch {
	case n.name == "include" && f.owner != nil:
		r.mustChange(n, f, 0)
	case n.form == formSort && !listing:
		// The body sees copies.
		r.observe(f)
		items = found{}
	case n.form == formSort:
		items.depth, items.list = 0, n
	case n.name == "filter" && !listing:
		r.observe(f)
	}
	selection := f.start
	if !f.whole {
		selection = r.selection(f)
	}
	iterator := r.Value(bytecode.CallSlot, r.Capability(n.name), selection, r.Constant(value.Bool(listing)))
	if key, descending, ok := keyOrder(n); ok && n.form == formSort {
		r.intrinsic("%by-key", iterator, r.Constant(key), r.Constant(value.Bool(descending)))
	}
	told := r.Value(bytecode.Move, 0, r.null())
	outcome := r.passesOver(n, iterator, told, func(item operand) {
		if n.form == formSort {
			r.comparison(n, r.intrinsic("%first", item), r.intrinsic("%rest", item), told, items)
			return
		}
		outer := r.exit
		r.exit = &exit{told, r.Label()}
		r.point(n, ".dp", item, items)
		r.body(n)
		r.Move(told, r.null())
		r.Place(r.exit.label)
		r.exit = outer
	})
	switch n.inserting = false; {
	case n.name == "include":
		n.sealed = false
		r.clear(n)
	case !listing:
		r.become(n, outcome, true)
	case n.name == "map":
		r.assign(n, content{}, 0)
		r.listed(n, outcome, r.stray(), true)
	default:
		r.assign(n, content{}, 0)
		r.listed(n, outcome, f.owner, f.leaves && len(f.steps) == 0)
	}
}
