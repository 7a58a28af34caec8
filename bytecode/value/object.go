package value

import "unsafe"

// Object is a value whose type another package defines. It embeds a Header and is used through a pointer.
type Object interface {
	header() *Header
	// Measure tells s the object's own size and every value that it holds.
	Measure(s *Sizer)
}

// Header lets a one-word pointer stand for an Object.
type Header struct{ self Object }

func (h *Header) header() *Header { return h } //nolint:unused // other packages implement Object with it

// Of makes a value of o. The first call writes to o, so make it before o is shared between goroutines.
func Of(o Object) Value {
	h := o.header()
	if h.self == nil {
		h.self = o
	}
	return boxed(KindObject, h)
}

// Object returns the Object that v holds, or nil.
func (v Value) Object() Object {
	if v.holds(KindObject) || v.holds(KindClosure) || v.holds(KindQueue) {
		return (*Header)(v.p).self
	}
	return nil
}

// As returns v's Object if it is a T.
func As[T any](v Value) (T, bool) {
	o, ok := v.Object().(T)
	return o, ok
}

// OfKind is Of for the VM's closures and queues. Each has a kind of its own, so that the loop tests no interface.
func OfKind(k Kind, o Object) Value {
	return boxed(min(max(k, KindClosure), KindObject), (*Header)(Of(o).p))
}

// Address returns that of the Header of an object that OfKind gave the kind k, or nil.
func (v Value) Address(k Kind) unsafe.Pointer { return unsafe.Pointer(unboxed[Header](k, v)) }

// Cell is a variable on the heap: a global, or a local that closures share. An empty one holds Absent.
type Cell struct{ Value Value }

// OfCell makes a value of c.
func OfCell(c *Cell) Value { return boxed(KindCell, c) }

// Cell returns the cell that v holds, or nil.
func (v Value) Cell() *Cell { return unboxed[Cell](KindCell, v) }

// Vector is x-lang's fixed-length mutable sequence.
type Vector struct{ Items []Value }

// Extend appends an item to a vector that is being made, and pays when that takes more room.
func (x *Vector) Extend(m *Meter, item Value) error {
	if len(x.Items) == cap(x.Items) {
		room := 2 * (len(x.Items) + 1)
		if err := m.Alloc(room * ValueSize); err != nil {
			return err
		}
		x.Items = append(make([]Value, 0, room), x.Items...)
	}
	x.Items = append(x.Items, item)
	return nil
}

// OfVector makes a value of x.
func OfVector(x *Vector) Value { return boxed(KindVector, x) }

// Vector returns the vector that v holds, or nil.
func (v Value) Vector() *Vector { return unboxed[Vector](KindVector, v) }
