package object

import (
	"github.com/xlc-vm/xlc/bytecode/value"
	"github.com/xlc-vm/xlc/vm"
)

// Hook is an occasion on which a type's handler is called.
type Hook uint8

// The hooks.
const (
	OnWrite Hook = iota
	OnDisplay
	OnCall
	OnAnalyse
	OnRead
	OnDelimit
	OnIter

	HookCount
)

// String returns the hook's key in a list of handlers.
func (h Hook) String() string {
	return [...]string{"write", "display", "call", "analyse", "read", "delimit", "iter"}[h]
}

// Type holds the handlers of a type. Each base has its own Type for a built-in handle.
type Type struct {
	value.Header
	Handle *Handle
	// Ops, From and To are association lists, from operators and from handles to handlers.
	Ops, From, To value.Value

	base *Base
	// A stack is an ordinary pair for each push, and then a Spine with the first handler. Nil stands for an empty one.
	stacks [HookCount]value.Value
}

// TypeSize is what a Type and its Handle are charged.
const TypeSize = 256

// Builtin implements Typed.
func (*Type) Builtin() Builtin { return TypeType }

// Measure implements value.Object.
func (y *Type) Measure(s *value.Sizer) {
	s.Bytes(TypeSize)
	s.Add(value.Of(y.Handle), value.Of(y.base), y.Ops, y.From, y.To)
	s.Add(y.stacks[:]...)
}

// Handler returns the current handler, or nil. The type may be nil.
func (y *Type) Handler(h Hook) value.Value {
	if y == nil {
		return value.Nil
	}
	first, _, _ := Parts(y.stacks[h])
	return first
}

// Stack returns the handlers, the current one first.
func (y *Type) Stack(h Hook) value.Value {
	if y.stacks[h].IsNil() {
		y.Start(h, value.Nil)
	}
	return y.stacks[h]
}

// Start gives a new type its first handler, which cannot be popped.
func (y *Type) Start(h Hook, handler value.Value) { y.stacks[h] = NewSpine(handler, value.Nil) }

// Push makes handler the current one. The caller charges for a pair and a Spine.
func (y *Type) Push(h Hook, handler value.Value) { y.stacks[h] = value.Cons(handler, y.Stack(h)) }

// Pop undoes the last Push, if there was one.
func (y *Type) Pop(h Hook) {
	if top := y.stacks[h].Pair(); top != nil {
		y.stacks[h] = top.Rest
	}
}

// registry is the types of one base. A built-in type is entered only when a script asks for it.
type registry struct {
	builtin [builtinCount]*Type
	custom  []*Type
	// listing, once it has been asked for, is kept up to date.
	listing *Spine
}

func (r *registry) measure(s *value.Sizer) {
	s.Bytes(TypeSize)
	for _, types := range [...][]*Type{r.builtin[:], r.custom} {
		for _, y := range types {
			if y != nil {
				s.Add(value.Of(y))
			}
		}
	}
	if r.listing != nil {
		s.Add(value.Of(r.listing))
	}
}

func (r *registry) list(y *Type) {
	r.listing.First = NewSpine(NewSpine(value.Of(y.Handle), value.Of(y)), r.listing.First)
}

func (b *Base) registry() *registry {
	if b.types == nil {
		b.types = new(registry)
	}
	return b.types
}

// NewType registers a type without handlers.
func (b *Base) NewType(t *vm.Thread, name string) (*Type, error) {
	if err := t.Alloc(2 * TypeSize); err != nil {
		return nil, err
	}
	run, r := vm.State[session](t), b.registry()
	run.types++
	y := &Type{base: b}
	y.Handle = &Handle{Name: name, number: int(builtinCount) + run.types, custom: y}
	if r.custom = append(r.custom, y); r.listing != nil {
		r.list(y)
	}
	return y, nil
}

// CustomTypes returns the types that scripts have registered, oldest first.
func (b *Base) CustomTypes() []*Type {
	if b.types == nil {
		return nil
	}
	return b.types.custom
}

// Registers reports whether the handle is in b's registry.
func (b *Base) Registers(h *Handle) bool {
	if h.custom != nil {
		return h.custom.base == b
	}
	return h.number < b.Origin.builtins()
}

// Type returns the type of a handle, or nil if it is not in b's registry. The caller charges TypeSize.
func (b *Base) Type(h *Handle) *Type {
	switch {
	case !b.Registers(h):
		return nil
	case h.custom != nil:
		return h.custom
	}
	y := &b.registry().builtin[h.number]
	if *y == nil {
		if *y = (&Type{Handle: h, base: b}); b.Origin == Full && h == IntegerType.Handle() {
			(*y).Push(OnWrite, nativeHandler(b, &nativeWrite))
			(*y).Push(OnDisplay, nativeHandler(b, &nativeDisplay))
		}
	}
	return *y
}

// Listing returns the internal pair whose first is the registry: (handle . type) entries, newest first.
func (b *Base) Listing(t *vm.Thread) (*Spine, error) {
	r := b.registry()
	if r.listing == nil {
		if err := t.AllocEach(int64(b.Origin.builtins()+len(r.custom)), 2*TypeSize); err != nil {
			return nil, err
		}
		r.listing = new(Spine)
		for i := range b.Origin.builtins() {
			r.list(b.Type(&handles[i]))
		}
		for _, y := range r.custom {
			r.list(y)
		}
	}
	return r.listing, nil
}

// Handlers returns the type whose handlers apply in b to values with that handle, or nil if there can be none.
func (b *Base) Handlers(h *Handle) *Type {
	switch {
	case h == nil:
		return nil
	case h.custom != nil || b.types == nil:
		return h.custom
	}
	return b.types.builtin[h.number]
}

// HandlerOf returns v's current handler for the running code, or nil.
func HandlerOf(t *vm.Thread, v value.Value, h Hook) value.Value {
	return Current(t).Handlers(HandleOf(v)).Handler(h)
}

// TypeInstance is what Type wrap gives.
type TypeInstance struct {
	value.Header
	Type *Type
}

// Builtin implements Typed.
func (*TypeInstance) Builtin() Builtin { return ObjectType }

// Measure implements value.Object.
func (i *TypeInstance) Measure(s *value.Sizer) { MeasureSmall(s, value.Of(i.Type)) }

// Instance is a value of a custom type.
type Instance struct {
	value.Header
	Type *Type
	Data value.Value
}

// Measure implements value.Object.
func (i *Instance) Measure(s *value.Sizer) { MeasureSmall(s, value.Of(i.Type), i.Data) }
