package object

import (
	"slices"

	"github.com/xlc-vm/xlc/bytecode/value"
	"github.com/xlc-vm/xlc/compiler/xlang"
)

// Class is a library class as a value. It grants nothing: its method m is the slot Name.m, if that is granted.
type Class struct {
	value.Header
	Name string
}

// classes are those that the compiler knows.
var classes = func() []Class {
	names := xlang.Classes()
	classes := make([]Class, len(names))
	for i, name := range names {
		classes[i].Name = name
	}
	return classes
}()

// members returns the methods that an instance of a class answers.
func members(class string) []string {
	switch class {
	case "Base":
		return []string{"eval", "bind", "make-type", "fields", "cell", "raw"}
	case "Err":
		return []string{"kind", "msg", "data", "kind?"}
	case "Type":
		return []string{"name", "handle", "raw", "fields", "cell", "push-write", "push-display", "push-call", "push-op"}
	}
	return nil
}

// ClassNamed returns a library class, or nil.
func ClassNamed(name string) *Class {
	for i := range classes {
		if classes[i].Name == name {
			return &classes[i]
		}
	}
	return nil
}

// Builtin implements Typed.
func (*Class) Builtin() Builtin { return ClassType }

// Measure implements value.Object.
func (*Class) Measure(*value.Sizer) {}

// Receiver says how (v method argument…) becomes a call of the slot Class.method.
type Receiver struct {
	Class string
	// Self is the extra argument, and Place is where it goes.
	Self  value.Value
	Place Place
}

// Place is where a receiver goes among its method's arguments.
type Place uint8

// The places.
const (
	Nowhere Place = iota // a class
	Front                // a Base, Type or Err instance
	Back                 // a string, vector, regex, integer, float or character
)

// ReceiverOf returns how v takes methods, and false if it takes none. A Type instance passes its type, so that
// (t name) and (Type name t) can be one slot.
func ReceiverOf(v value.Value) (Receiver, bool) {
	switch v.Kind() {
	case value.KindString:
		return Receiver{"Str", v, Back}, true
	case value.KindVector:
		return Receiver{"Vector", v, Back}, true
	case value.KindRegex:
		return Receiver{"Regex", v, Back}, true
	case value.KindLong:
		return Receiver{"Num", v, Back}, true
	case value.KindDouble:
		return Receiver{"Float", v, Back}, true
	case value.KindChar:
		return Receiver{"Char", v, Back}, true
	}
	switch o := v.Object().(type) {
	case *Class:
		return Receiver{Class: o.Name}, true
	case *BaseInstance:
		return Receiver{"Base", v, Front}, true
	case *Err:
		return Receiver{"Err", v, Front}, true
	case *TypeInstance:
		return Receiver{"Type", value.Of(o.Type), Front}, true
	}
	return Receiver{}, false
}

// Answers reports whether the method may be called on r, if it exists. An instance answers only some of its class's.
func (r Receiver) Answers(method string) bool {
	return r.Place != Front || slices.Contains(members(r.Class), method)
}

// NoStaticMember stands between the names of a class and of a method that it lacks, in the message of that failure.
const NoStaticMember = ": no such static member "

// NoSuch is the failure of a method that r does not have.
func (r Receiver) NoSuch(method string) error {
	switch r.Place {
	case Nowhere:
		return RaiseText(r.Class + NoStaticMember + method)
	case Front:
		return RaiseText(r.Class + ": no such member " + method)
	}
	return RaiseText("object: no such method " + method)
}
