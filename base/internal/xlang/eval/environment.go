package eval

import (
	"errors"
	"fmt"

	"github.com/xlc-vm/xlc/base/internal/xlang/object"
	"github.com/xlc-vm/xlc/bytecode/value"
	"github.com/xlc-vm/xlc/vm"
)

// environment is a frame of variables that are found by name. One without a parent stands for the root of its base.
type environment struct {
	value.Header
	base   *object.Base
	parent *environment
	// Of two bindings of one name the later counts. One that is Absent is not yet defined.
	bindings []binding
	// index has the place of each name, once there are too many to search.
	index map[string]int
	// snapshot is whether the bindings show a closed scope. They are then copies, or else the cells that it uses.
	snapshot bool
}

type binding struct{ name, value value.Value }

const (
	environmentSize = 96
	bindingSize     = 2 * value.ValueSize
	indexedSize     = 48
	fewBindings     = 16
)

func (*environment) Builtin() object.Builtin { return object.EnvironmentType }

func (e *environment) Measure(s *value.Sizer) {
	s.Bytes(environmentSize + cap(e.bindings)*bindingSize + len(e.index)*indexedSize)
	if s.Add(value.Of(e.base)); e.parent != nil {
		s.Add(value.Of(e.parent))
	}
	for _, b := range e.bindings {
		s.Add(b.name, b.value)
	}
}

var (
	errForeignEnvironment = errors.New("the environment is out of this base's reach")
	errNoEnvironment      = errors.New("this call was compiled without an operative in sight, and has no environment")
)

// environmentOf returns the environment that an operand stands for. Nil is the root of the running code's base.
func environmentOf(t *vm.Thread, v value.Value) (*environment, error) {
	current := object.Current(t)
	e, ok := value.As[*environment](v)
	switch {
	case v.IsNil():
		return &codeOf(current).root, nil
	case !ok:
		return nil, object.Fail("type", "eval: not an environment")
	}
	return e, reach(t, current, e.base, errForeignEnvironment)
}

// reach fails with refusal unless inner is outer or a descendant of it.
func reach(t *vm.Thread, outer, inner *object.Base, refusal error) error {
	for ; inner != outer; inner = inner.Parent {
		if inner == nil {
			return refusal
		} else if err := t.Spend(1); err != nil {
			return err
		}
	}
	return nil
}

// extend makes a frame below e. The names beyond the values are not yet defined.
func (e *environment) extend(t *vm.Thread, names value.Value, values []value.Value, snapshot bool) (*environment, error) {
	count := 0
	for p := names.Pair(); p != nil; p = p.Rest.Pair() {
		count++
	}
	if err := t.Alloc(environmentSize + count*bindingSize); err != nil {
		return nil, err
	}
	var frame *environment
	if count <= 3 {
		both := new(struct {
			environment
			few [3]binding
		})
		frame, both.bindings = &both.environment, both.few[:count]
	} else {
		frame = &environment{bindings: make([]binding, count)}
	}
	frame.base, frame.parent, frame.snapshot = e.base, e, snapshot
	for i, p := 0, names.Pair(); p != nil; i, p = i+1, p.Rest.Pair() {
		if frame.bindings[i] = (binding{p.First, value.Absent()}); i < len(values) {
			frame.bindings[i].value = values[i]
		}
	}
	return frame, frame.indexFrom(t, 0)
}

// indexFrom enters the bindings from that place in the index, if the frame is large enough to have one.
func (e *environment) indexFrom(t *vm.Thread, first int) error {
	if len(e.bindings) <= fewBindings || e.snapshot {
		return nil
	} else if e.index == nil {
		e.index, first = map[string]int{}, 0
	}
	for i := first; i < len(e.bindings); i++ {
		name := e.bindings[i].name.Str()
		if err := t.Alloc(4*indexedSize + len(name)); err != nil {
			return err
		}
		e.index[name] = i
	}
	return nil
}

// own returns the frame's own variable of that name, or nil. In a snapshot, it is one that is defined.
func (e *environment) own(name value.Value) *value.Value {
	if e.index != nil {
		if i, found := e.index[name.Str()]; found {
			return &e.bindings[i].value
		}
		return nil
	}
	for i := len(e.bindings) - 1; i >= 0; i-- {
		if b := &e.bindings[i]; value.Same(b.name, name) && (!e.snapshot || !content(&b.value).IsAbsent()) {
			return &b.value
		}
	}
	return nil
}

// content returns where a variable's value is.
func content(variable *value.Value) *value.Value {
	if cell := variable.Cell(); cell != nil {
		return &cell.Value
	}
	return variable
}

// nearest returns the nearest variable of that name that is defined, or nil, and the frame where the search ended.
func (e *environment) nearest(t *vm.Thread, name value.Value) (*value.Value, *environment, error) {
	// Names of one hash are compared in full.
	scan := 1 + len(name.Str())/32
	for ; e.parent != nil; e = e.parent {
		searched := len(e.bindings)
		if e.index != nil {
			searched = fewBindings
		}
		if err := t.Spend(scan * (1 + searched)); err != nil {
			return nil, e, err
		}
		if variable := e.own(name); variable != nil && !variable.IsAbsent() {
			return variable, e, nil
		}
	}
	if err := t.Spend(scan * fewBindings); err != nil {
		return nil, e, err
	}
	if cell := e.base.Lookup(name.Str()); cell != nil && !cell.Value.IsAbsent() {
		return &cell.Value, e, nil
	}
	return nil, e, nil
}

func (e *environment) lookup(t *vm.Thread, name value.Value) (value.Value, error) {
	variable, _, err := e.nearest(t, name)
	if err != nil {
		return value.Nil, err
	} else if variable == nil {
		return libraryValue(t, e.base, name.Str())
	}
	return *content(variable), nil
}

func errClosed(name value.Value) error {
	return fmt.Errorf("an operative cannot change %s here, in code that was compiled without it in sight", name.Str())
}

func (e *environment) assign(t *vm.Thread, name, v value.Value) error {
	variable, frame, err := e.nearest(t, name)
	switch {
	case err != nil:
		return err
	case variable == nil:
		if _, err := libraryValue(t, e.base, name.Str()); err != nil {
			return err
		}
		return frame.define(t, name, v)
	case frame.snapshot && variable.Cell() == nil:
		return errClosed(name)
	}
	*content(variable) = v
	return e.noteValue(t, name, v, false)
}

func (e *environment) define(t *vm.Thread, name, v value.Value) error {
	if e.snapshot {
		return errClosed(name)
	}
	if e.parent == nil {
		cell, err := e.base.Global(t, name.Str())
		if err != nil {
			return err
		}
		fresh := cell.Value.IsAbsent()
		cell.Value = v
		return e.noteValue(t, name, v, fresh)
	}
	if err := t.Spend(fewBindings * (1 + len(name.Str())/32)); err != nil {
		return err
	}
	if variable := e.own(name); variable != nil {
		*variable = v
		return e.noteValue(t, name, v, false)
	}
	if err := t.Alloc(2 * bindingSize); err != nil {
		return err
	}
	e.bindings = append(e.bindings, binding{name, v})
	if err := e.indexFrom(t, len(e.bindings)-1); err != nil {
		return err
	}
	return e.noteValue(t, name, v, true)
}

// noteValue makes stale the code that did not expect the name to hold v, or to be bound at all.
func (e *environment) noteValue(t *vm.Thread, name, v value.Value, unexpected bool) error {
	if isOperative(v) || unexpected && inLibrary(t, name.Str()) {
		return codeOf(e.base).expire(t, name.Str())
	}
	return nil
}
