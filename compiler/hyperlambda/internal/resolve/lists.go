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
	case n.observed || owner == nil, r.references.exist && n.name != "map":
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

// iterate compiles map, filter, include and sort.
func (r *resolver) iterate(n *node) {
	if n.form == formSort {
		r.sort(n, r.matches(n, toSort))
		return
	}
	f := r.matches(n, toIterate)
	if n.name != "include" && r.canList(n, f) {
		r.collectList(n, f)
		return
	}
	if r.observe(f); n.name == "include" && f.owner != nil {
		r.mustChange(n, f, 0)
		r.reshaped(f.owner)
	}
	// The slot gives an iterator, which is told the result of each pass.
	iterator, told := r.Value(bytecode.CallSlot, r.Capability(n.name), r.selection(f)), r.Value(bytecode.Move, 0, r.null())
	outcome := r.passesOver(n, r.Register(), iterator, told, func(item operand) { r.passFor(n, item, f, told) })
	if n.name == "include" {
		n.sealed = false
		r.clear(n)
		return
	}
	r.become(n, outcome, true)
}

// passFor compiles n's body, with a result of its own, which it leaves in a register.
func (r *resolver) passFor(n *node, item operand, from found, result operand) {
	outer := r.exit
	r.exit = &exit{result: result, label: r.Label()}
	if count := len(n.children); count > 0 && n.children[count-1].form == formReturn {
		r.exit.last = n.children[count-1]
	}
	r.point(n, ".dp", item, from)
	if r.body(n); r.exit.last == nil {
		r.Move(result, r.null())
	}
	r.Place(r.exit.label)
	r.exit, n.inserting = outer, false
}

// collectList compiles a map or a filter whose result is a list. Since nothing changes the matches, they are streamed.
func (r *resolver) collectList(n *node, f found) {
	list := r.intrinsic("%list", r.run(bytecode.Select, f))
	r.walk(n, f, func(item operand) {
		result := r.Register()
		if r.passFor(n, item, f, result); n.name == "map" {
			r.intrinsic("%mapped", list, result)
			return
		}
		dropped := r.Label()
		r.Jump(bytecode.JumpUnless, 0, dropped, r.Value(bytecode.Read, 0, result, r.null()))
		r.intrinsic("%item", list, item)
		r.Place(dropped)
	})
	if r.assign(n, content{}, 0); n.name == "map" {
		r.listed(n, list, r.stray(), true)
	} else {
		r.listed(n, list, f.owner, f.leaves && len(f.steps) == 0)
	}
}

// sort compiles the slot of that name, which gives an iterator that is told the order of each pair.
func (r *resolver) sort(n *node, f found) {
	listing, items := r.canList(n, f), f
	if items.depth, items.list = 0, n; !listing {
		// The body sees copies.
		r.observe(f)
		items = found{}
	}
	sorter := r.Value(bytecode.CallSlot, r.Capability(n.name), r.selection(f), r.Constant(value.Bool(listing)))
	if key, descending, ok := keyOrder(n); ok {
		r.intrinsic("%by-key", sorter, r.Constant(key), r.Constant(value.Bool(descending)))
	}
	order := r.Value(bytecode.Move, 0, r.null())
	outcome := r.passesOver(n, r.Register(), sorter, order, func(sides operand) {
		r.comparison(n, r.intrinsic("%first", sides), r.intrinsic("%rest", sides), order, items)
	})
	if n.inserting = false; !listing {
		r.become(n, outcome, true)
		return
	}
	r.assign(n, content{}, 0)
	r.listed(n, outcome, f.owner, f.leaves && len(f.steps) == 0)
}
