package effects

import (
	"cmp"
	"fmt"

	"github.com/xlc-vm/xlc/bytecode"
	"github.com/xlc-vm/xlc/bytecode/value"
)

var errNesting = fmt.Errorf("the data contains itself, or passes the nesting limit of %d levels", bytecode.MaxNesting)

// itemCost is the fuel for converting one item.
const itemCost = 16

// scalarOf converts an x-lang atom. In quoted data #t and #f are symbols, and count as the bools that they name.
func scalarOf(v value.Value) (value.Value, error) {
	switch v.Kind() {
	case value.KindNil, value.KindBool, value.KindLong, value.KindDouble, value.KindString:
		return v, nil
	case value.KindChar:
		return value.String(value.Format(v)), nil
	case value.KindSymbol:
		if name := v.Str(); name == "#t" || name == "#f" {
			return value.Bool(name == "#t"), nil
		}
		return value.String(v.Str()), nil
	}
	return value.Nil, fmt.Errorf("expected text, a number or a bool, but got %s", value.Describe(v))
}

// fill gives n the content of an x-lang value, by the rules of JSON: an association list with symbol keys gives named
// children, of which the first of a name counts, and any other list or vector gives items.
func fill(m *value.Meter, n *value.Node, v value.Value, depth int) error {
	if depth > bytecode.MaxNesting {
		return errNesting
	} else if v.Pair() == nil && v.Vector() == nil {
		scalar, err := scalarOf(v)
		n.SetValue(scalar)
		return err
	}
	items, associations, err := itemsOf(m, v)
	var seen map[string]bool
	if n.SetShape(value.ShapeArray); associations {
		n.SetShape(value.ShapeObject)
		seen = map[string]bool{}
	}
	for i := 0; i < len(items) && err == nil; i++ {
		name, item := ".", items[i]
		if associations {
			name, item = item.Pair().First.Str(), item.Pair().Rest
			if err = m.Scan(len(name)); seen[name] {
				continue
			}
			seen[name] = true
		}
		if err = cmp.Or(err, m.Spend(itemCost), m.Alloc(value.NodeSize)); err == nil {
			err = fill(m, n.Add(name, value.Nil), item, depth+1)
		}
	}
	return err
}

// itemsOf returns the items of a list or a vector, and whether it is an association list.
func itemsOf(m *value.Meter, v value.Value) (items []value.Value, associations bool, err error) {
	if vector := v.Vector(); vector != nil {
		return vector.Items, false, nil
	}
	for associations = true; !v.IsNil() && err == nil; v = v.Pair().Rest {
		if v.Pair() == nil {
			return nil, false, fmt.Errorf("expected a list, but it ends in %s", value.Describe(v))
		}
		entry := v.Pair().First
		associations = associations && entry.Pair() != nil && entry.Pair().First.IsSymbol()
		items, err = append(items, entry), m.Alloc(2*value.ValueSize)
	}
	return items, associations, err
}

// datumOf converts a node: children with names give an association list, and others a list.
func datumOf(m *value.Meter, n *value.Node, depth int) (value.Value, error) {
	if depth > bytecode.MaxNesting {
		return value.Nil, errNesting
	} else if n.Len() == 0 {
		v, err := n.Resolve(m)
		if err != nil {
			return value.Nil, err
		}
		return datumOfScalar(m, v)
	}
	if err := cmp.Or(m.Spend(n.Len()*itemCost), m.Alloc(n.Len()*(2*value.PairSize+value.ValueSize))); err != nil {
		return value.Nil, err
	}
	named := n.Shape() == value.ShapeObject
	for child := range n.Children() {
		named = named || child.Name() != "" && child.Name() != "."
	}
	items := make([]value.Value, 0, n.Len())
	for child := range n.Children() {
		item, err := datumOf(m, child, depth+1)
		if err != nil {
			return value.Nil, err
		} else if named {
			item = value.Cons(value.Symbol(child.Name()), item)
		}
		items = append(items, item)
	}
	return value.List(items, value.Nil), nil
}

// datumOfScalar gives what x-lang has no type for as its text, so that no digit is lost. Bytes become a string.
func datumOfScalar(m *value.Meter, v value.Value) (value.Value, error) {
	switch k := v.Kind(); {
	case k == value.KindBytes:
		return value.String(v.Str()), nil
	case k == value.KindNil || k == value.KindAbsent || k == value.KindBool || k == value.KindString || k == value.KindChar:
		return v.OrNil(), nil
	case k == value.KindDouble || k == value.KindFloat:
		return value.Double(v.Float64()), nil
	case value.IsInteger(v) && (k != value.KindULong || v.Int64() >= 0):
		return value.Long(v.Int64()), nil
	case k > value.KindGUID:
		return value.Nil, fmt.Errorf("x-lang cannot take %s", value.Describe(v))
	}
	written := value.Format(v)
	return value.String(written), m.Alloc(len(written))
}
