package base

import (
	"errors"
	"math"
	"reflect"

	"github.com/xlc-vm/xlc/base/internal/engine"
	"github.com/xlc-vm/xlc/base/internal/govalue"
	"github.com/xlc-vm/xlc/base/internal/jsondata"
	"github.com/xlc-vm/xlc/bytecode/value"
	"github.com/xlc-vm/xlc/vm"
)

// Usage is what a run has spent: units of Fuel, and bytes of Memory allocated, including those no longer in use.
type Usage = vm.Usage

// Result is what a Hyperlambda script returned, or an x-lang script's last value.
//
// Each conversion is held to the limits of the run, so a result that is cyclic or endless gives an error.
type Result struct {
	// Go keeps up to four words in registers, and for a small rule that is a quarter of the time.
	value value.Value
	// fuel and memory are added to the origin's usage, which holds what does not fit here.
	spent struct{ fuel, memory uint32 }
	from  *engine.Origin
}

func newResult(v value.Value, usage Usage, from *engine.Origin) Result {
	r := Result{value: v, from: from}
	if uint64(usage.Fuel|usage.Memory) <= math.MaxUint32 {
		r.spent.fuel, r.spent.memory = uint32(usage.Fuel), uint32(usage.Memory)
	} else {
		r.from = &engine.Origin{Language: from.Language, Worker: from.Worker, Usage: usage}
	}
	return r
}

var errNoResult = errors.New("there is no result, since nothing was run")

func (r Result) convert(work func(*vm.Thread, Language) error) error {
	if r.from == nil {
		return errNoResult
	}
	return r.from.Work(func(t *vm.Thread) error { return work(t, r.from.Language) })
}

// Usage returns what the run spent.
func (r Result) Usage() (usage Usage) {
	if r.from != nil {
		usage = r.from.Usage
	}
	return Usage{Fuel: usage.Fuel + int64(r.spent.fuel), Memory: usage.Memory + int64(r.spent.memory)}
}

// Raw returns the result as the VM holds it. Hyperlambda's nodes are a value.Match of their parent.
func (r Result) Raw() Value {
	if n := r.value.Match(); n != nil && n.Len() == 0 && (n.Shape() == value.ShapeNone || !n.Value().IsNil()) {
		return n.Value()
	}
	return r.value.OrNil()
}

// IsNull reports whether the script gave nothing: null in Hyperlambda, nil in x-lang.
func (r Result) IsNull() bool { return r.Raw().IsNil() }

// Bool reports whether the result is the bool true. To have anything but a bool refused, use [As].
func (r Result) Bool() bool { return r.value.Bool() || r.value.Match() != nil && r.Raw().Bool() }

// Value returns the result as nil, a bool, an int64, a float64, a string, a map[string]any or a []any. A decimal is
// an exact json.Number, and Hyperlambda's other types are time.Time, time.Duration and []byte.
func (r Result) Value() (any, error) { return As[any](r) }

// Decode stores the result in what target points to, much as json.Unmarshal would. Numbers must fit their type
// exactly, unless it is a float.
func (r Result) Decode(target any) error {
	pointer := reflect.ValueOf(target)
	if pointer.Kind() != reflect.Pointer || pointer.IsNil() {
		return errors.New("a result is decoded through a pointer that is not nil")
	}
	return r.convert(func(t *vm.Thread, language Language) error {
		return govalue.Decode(&t.Meter, language, r.value, pointer.Elem())
	})
}

// As returns the result as a T, by the rules of [Result.Decode].
func As[T any](r Result) (T, error) {
	var quick T
	if load(&quick, r.value) {
		return quick, nil
	}
	var x T
	err := r.Decode(&x)
	return x, err
}

// JSON returns the result as JSON. Nodes are written as lambda2json does, and an association list as an object.
func (r Result) JSON() (text []byte, err error) {
	err = r.convert(func(t *vm.Thread, language Language) (err error) {
		text, err = jsondata.AppendResult(&t.Meter, nil, language, r.value)
		return err
	})
	if err != nil {
		return nil, err
	}
	return text, nil
}

// Text returns the result in the script's own language. In Hyperlambda that is lines that end in LF, with a returned
// value as one unnamed node. In x-lang it is what a REPL echoes, without a line end. Null gives no text.
func (r Result) Text() (text string, err error) {
	err = r.convert(func(t *vm.Thread, language Language) (err error) {
		text, err = sourceOf(t, language, r.value)
		return err
	})
	return text, err
}
