package base

import (
	"context"
	"errors"
	"reflect"

	"github.com/xlc-vm/xlc/base/internal/govalue"
	"github.com/xlc-vm/xlc/base/internal/xlang/eval"
	"github.com/xlc-vm/xlc/base/internal/xlang/object"
	"github.com/xlc-vm/xlc/bytecode"
	"github.com/xlc-vm/xlc/bytecode/value"
	"github.com/xlc-vm/xlc/vm"
)

var errNotXLang = errors.New("only an x-lang session has variables, types and child bases")

// inBase runs work on the state of an x-lang session.
func (s *Session) inBase(work func(root *object.Base) (Value, error)) (Result, error) {
	if s.language != XLang {
		return Result{}, errNotXLang
	}
	return s.evaluate(context.Background(), "", "", func() (Value, error) { return work(object.Root(s.thread)) })
}

// Set defines a variable of an x-lang session. It holds Go data, a Go function as for [Bind], or the [Result.Raw] of
// this session or one related by [Session.Child]. A script's function keeps the vocabulary of its own base.
func (s *Session) Set(name string, x any) error {
	_, err := s.inBase(func(*object.Base) (Value, error) {
		v, err := s.valueOf(name, x)
		if err != nil {
			return value.Nil, err
		}
		return value.Nil, eval.Define(s.thread, name, v)
	})
	return err
}

func (s *Session) valueOf(name string, x any) (Value, error) {
	if reflect.ValueOf(x).Kind() != reflect.Func {
		return govalue.Encode(&s.thread.Meter, XLang, x)
	}
	f, _, err := bindFunction(name, XLang, x)
	return s.procedure(f), err
}

func (s *Session) procedure(f vm.Func) Value {
	slot := &vm.Slot{Signature: bytecode.Signature{Group: hostGroup, Max: bytecode.Many}, Cost: callCost, Func: f}
	return value.Of(&object.Primitive{Slot: slot, Kind: object.ProcedureType, Base: object.Root(s.thread)})
}

// Child starts a child base of an x-lang session, without variables. The options narrow its vocabulary and limits as
// for [Base.Child]. The two can share values, so together they serve one goroutine at a time.
func (s *Session) Child(options ...Option) (*Session, error) {
	if s.language != XLang {
		return nil, errNotXLang
	}
	b, err := s.base.Child(options...)
	if err != nil {
		return nil, err
	}
	// The child's functions may be called in the parent, where slots mean what the parent says.
	if b.reached || len(b.bindings) > 0 {
		return nil, errors.New("a session's child has its parent's reach and bound names; use Set to give it more")
	}
	child := b.Session(XLang)
	object.Root(child.thread).Parent = object.Root(s.thread)
	return child, nil
}

// library calls a slot of x-lang's for the host, which needs no grant.
func (s *Session) library(name string, args ...Value) (Value, error) {
	return s.thread.Finish(s.base.slots[XLang].Find(name).Func(s.thread, args))
}

// Fields returns the names that [Session.Cell] takes.
func (s *Session) Fields() []string { return s.fields("Base.fields") }

func (s *Session) fields(slot string) (names []string) {
	if s.language == XLang {
		// The names are the same everywhere, so they are not asked of a session that may have no budget for them.
		fresh, _ := New()
		other := fresh.Session(XLang)
		listed, _ := other.inBase(func(*object.Base) (Value, error) { return other.library(slot) })
		names, _ = As[[]string](listed)
	}
	return names
}

// Cell returns a piece of an x-lang session's live state, as Base cell does.
func (s *Session) Cell(field string) (Result, error) {
	return s.inBase(func(root *object.Base) (Value, error) {
		return s.library("Base.cell", value.Of(root), value.Symbol(field))
	})
}
