package bytecode

import (
	"math"
	"unicode/utf8"

	"github.com/xlc-vm/xlc/bytecode/value"
)

// data reads the values, the trees and the constants. Values and nodes refer to one another, so the nodes are made
// first and filled in last.
func (d *decoder) data(p *Program) {
	d.nodes = make([]*value.Node, d.items())
	slab := value.NewSlab(len(d.nodes))
	for i := range d.nodes {
		d.nodes[i] = slab.Node(nil, "", value.Nil)
	}
	d.values = make([]value.Value, 1, 1+d.items())
	for len(d.values) < cap(d.values) && d.err == nil {
		d.values = append(d.values, d.value())
	}
	d.trees()
	p.Constants = readList(d, d.entry)
	p.Input.Written = d.entry().Node()
}

// entry reads the index of a value that has already been read.
func (d *decoder) entry() value.Value { return d.values[d.below(len(d.values))] }

func (d *decoder) node() *value.Node {
	if i := d.below(len(d.nodes)); d.err == nil {
		return d.nodes[i]
	}
	return nil
}

func (d *decoder) value() value.Value {
	switch k := value.Kind(d.below(int(value.KindVector) + 1)); k {
	case value.KindDecimal:
		return d.decimal()
	case value.KindString, value.KindSymbol, value.KindRegex, value.KindBytes, value.KindGUID:
		text := d.text()
		if k == value.KindGUID && len(text) != 16 {
			d.fail("a guid does not have 16 bytes")
		}
		return value.Text(k, text)
	case value.KindPath:
		return d.literal(k)
	case value.KindNode:
		return value.Reference(d.node())
	case value.KindMatch:
		return value.Match(d.node())
	case value.KindPair:
		return value.Cons(d.entry(), d.entry())
	case value.KindVector:
		return value.OfVector(&value.Vector{Items: readList(d, d.entry)})
	default:
		payload := d.long()
		if !isPayload(k, payload) {
			d.fail("a constant is not a valid " + k.String())
		}
		return value.Scalar(k, uint64(payload))
	}
}

func (d *decoder) decimal() value.Value {
	scale := d.number()
	if scale == wideScale {
		return d.literal(value.KindDecimal)
	}
	if scale < 0 || scale > value.MaxScale {
		d.fail("a decimal's scale is out of range")
	}
	return value.NarrowDecimal(d.long(), uint8(scale))
}

func (d *decoder) literal(k value.Kind) value.Value {
	v, err := value.Parse(k, d.text())
	if err != nil {
		d.fail("a constant is not a valid " + k.String())
	}
	return v
}

// isPayload reports whether value.Scalar makes a proper value of n.
func isPayload(k value.Kind, n int64) bool {
	switch k {
	case value.KindLong, value.KindULong, value.KindDouble, value.KindTime:
		return true
	case value.KindBool:
		return n == 0 || n == 1
	case value.KindSByte:
		return n == int64(int8(n))
	case value.KindByte:
		return n == int64(uint8(n))
	case value.KindShort:
		return n == int64(int16(n))
	case value.KindUShort:
		return n == int64(uint16(n))
	case value.KindInt:
		return n == int64(int32(n))
	case value.KindUInt:
		return n == int64(uint32(n))
	case value.KindChar:
		return n >= 0 && n <= utf8.MaxRune
	case value.KindFloat:
		f := math.Float64frombits(uint64(n))
		return math.IsNaN(f) || float64(float32(f)) == f
	case value.KindDate:
		date := value.Scalar(k, uint64(n))
		again, err := value.Date(date.Date(), date.Zone())
		return err == nil && again == date && date.Zone() <= value.ZoneLocal
	}
	return k == value.KindAbsent && n == 0
}

// trees fills in the nodes and freezes them. A parent comes before its children, so no tree can contain itself.
func (d *decoder) trees() {
	if len(d.nodes) == 0 {
		return
	}
	origins := make([]value.Origin, len(d.nodes))
	// Freezing through one list of all the roots walks each tree once, wherever in them the references point.
	roots := value.NewNode("", value.Nil)
	for i, n := range d.nodes {
		if distance := d.below(i + 1); d.err != nil {
			return
		} else if distance == 0 {
			roots.Add("", value.Reference(n))
		} else {
			d.nodes[i-distance].Append(n)
		}
		n.SetName(d.text())
		n.SetValue(d.entry())
		flags := d.below(2 * hasBlock)
		if flags&shapeMask > int(value.ShapeObject) {
			d.fail("a node has no such shape")
		}
		n.SetShape(value.Shape(flags & shapeMask))
		if flags&hasOrigin != 0 {
			origins[i].Position = d.position()
			n.SetOrigin(&origins[i])
		}
		if flags&hasBlock != 0 {
			origins[i].Block = int32(d.below(math.MaxInt32))
		}
	}
	roots.Freeze()
}
