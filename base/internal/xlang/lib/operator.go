package lib

import (
	"cmp"
	"errors"
	"math"

	"github.com/xlc-vm/xlc/base/internal/xlang/object"
	"github.com/xlc-vm/xlc/bytecode/value"
	"github.com/xlc-vm/xlc/compiler/xlang"
	"github.com/xlc-vm/xlc/vm"
)

func declareOperators(c *catalogue) {
	// An operator counts its own operands, since it has a message for too few.
	declare := func(fast vm.Fast, r row) *vm.Slot {
		slot := c.fast(fast, r)
		slot.Min = 0
		return slot
	}
	// A bare child's version takes exactly two.
	both := func(fast vm.Fast, r row, usage string, run vm.Func) {
		declare(fast, r)
		help := "Is " + r.name + " as a bare child has it."
		declare(fast, row{xlang.BinaryPrefix + r.name, usage, help, run}).GrantedAs = r.name
	}
	for op, help := range [...]string{
		plus: "Adds numbers.", minus: "Subtracts from the first number, or negates a lone one.",
		times: "Multiplies numbers.", divided: "Divides the first number; integers truncate toward zero.",
		modulo: "Gives the remainder, which has the sign of the dividend.",
	} {
		op := operator(op)
		both(vm.FastAdd+vm.Fast(op), row{op.String(), "x…", help, op.fold}, "a b", op.binary)
	}
	for _, r := range [...]struct {
		fast vm.Fast
		row
	}{
		{vm.FastEqualNumbers, row{"=", "a b", "Tests whether two numbers are equal.", comparison("=", equals)}},
		{vm.FastLess, row{"<", "a b", "Tests whether a is below b.", comparison("<", less)}},
		{vm.FastAnd, row{"&", "a b", "Gives the bits that both integers have.", bitwise("&", and)}},
		{vm.FastOr, row{"|", "a b", "Gives the bits that either integer has.", bitwise("|", or)}},
		{vm.FastXor, row{"^", "a b", "Gives the bits that just one integer has.", bitwise("^", xor)}},
		{vm.NotFast, row{"<<", "a count", "Shifts an integer left.", bitwise("<<", shiftLeft)}},
		{vm.NotFast, row{">>", "a count", "Shifts an integer right, keeping its sign.", bitwise(">>", shiftRight)}},
		{vm.NotFast, row{"~", "a", "Inverts the bits of an integer.", invert}},
	} {
		both(r.fast, r.row, r.usage, r.run)
	}
	declare(vm.FastGreater, row{">", "a b", "Tests whether a is above b.", comparison(">", greater)})
	declare(vm.FastLessOrEqual, row{"<=", "a b", "Tests whether a is at most b.", comparison("<=", atMost)})
	declare(vm.FastGreaterOrEqual, row{">=", "a b", "Tests whether a is at least b.", comparison(">=", atLeast)})
}

// operator is one that a type can have a handler for. The first five are in the order of their instructions.
type operator uint8

const (
	plus operator = iota
	minus
	times
	divided
	modulo
	below
	equalTo
)

func (op operator) String() string { return "+-*/%<="[op : op+1] }

// instructionOf returns the instruction that a function agrees with, so that a loop can do without the call.
func instructionOf(f value.Value) vm.Fast {
	if primitive, ok := value.As[*object.Primitive](f); ok && primitive.Slot.Implied.IsNil() {
		return primitive.Slot.Fast
	}
	return vm.NotFast
}

func isNumeric(v value.Value) bool { return object.IsNumber(v) || v.Kind() == value.KindChar }

// numeric turns a character into its code.
func numeric(v value.Value) value.Value {
	if v.Kind() == value.KindChar {
		return value.Long(v.Int64())
	}
	return v
}

func (op operator) fold(t *vm.Thread, args []value.Value) (value.Value, error) {
	switch {
	case len(args) == 0 && op == modulo:
		return value.Nil, object.RaiseText("%: needs at least one argument")
	case len(args) == 0 && op <= minus:
		return value.Long(0), nil
	case len(args) == 0:
		return value.Long(1), nil
	case len(args) == 1 && op == minus:
		return negate(t, args[0])
	}
	result, err := args[0], error(nil)
	for i := 1; i < len(args) && err == nil; i++ {
		result, err = op.apply(t, result, args[i])
	}
	return result, err
}

func (op operator) binary(t *vm.Thread, args []value.Value) (value.Value, error) {
	if len(args) == 2 || len(args) == 1 && op == minus {
		return op.fold(t, args)
	}
	return value.Nil, needsTwo(op.String())
}

func needsTwo(name string) error { return object.RaiseText(name + ": needs two arguments") }

func negate(t *vm.Thread, v value.Value) (value.Value, error) {
	if v.IsDouble() {
		return value.Double(-v.Float64()), nil
	}
	return minus.apply(t, value.Long(0), v)
}

// apply is one step of arithmetic. Numbers never go to a handler, as they do not in the VM's own instructions.
func (op operator) apply(t *vm.Thread, a, b value.Value) (result value.Value, err error) {
	if !object.IsNumber(a) || !object.IsNumber(b) {
		if result, handled, err := op.handle(t, a, b); handled {
			return result, err
		}
		if a.IsNil() || b.IsNil() {
			return value.Nil, errors.New(op.String() + ": operand is nil")
		}
		if !isNumeric(a) || !isNumeric(b) {
			return value.Nil, op.unsuitable(a, b)
		}
		a, b = numeric(a), numeric(b)
	}
	switch op {
	case plus:
		result, err = value.Add(a, b)
	case minus:
		result, err = value.Subtract(a, b)
	case times:
		result, err = value.Multiply(a, b)
	case divided:
		result, err = value.Divide(a, b)
	default:
		result, err = value.Modulo(a, b)
	}
	switch {
	case err == nil:
		return result, nil
	case errors.Is(err, value.ErrDivideByZero):
		return value.Nil, object.RaiseText(op.String() + ": division by zero")
	}
	return value.Nil, object.RaiseText(op.String() + ": integer overflow")
}

// handle gives the operands to the handler of either's type, if there is one.
func (op operator) handle(t *vm.Thread, a, b value.Value) (result value.Value, handled bool, err error) {
	base := object.Current(t)
	for _, operand := range [...]value.Value{a, b} {
		if y := base.Handlers(object.HandleOf(operand)); y != nil {
			entry, err := entryOf(t, value.Symbol(op.String()), y.Ops)
			if entry != nil && err == nil {
				result, err = t.Call(entry.Rest, a, b)
			}
			if entry != nil || err != nil {
				return result, true, err
			}
		}
	}
	return value.Nil, false, nil
}

func (op operator) unsuitable(a, b value.Value) error {
	if isNumeric(a) {
		a = b
	}
	name := object.HandleOf(a).Name
	if a.Pair() != nil {
		name = "PAIR"
	}
	const longest = 256
	return object.Fail("type", "no "+op.String()+" for "+name[:min(len(name), longest)])
}

// unordered is the order of NaN and any number.
const unordered = 2

// order compares two numbers, giving -1, 0, 1 or unordered.
func order(a, b value.Value) int {
	if a.IsLong() && b.IsLong() {
		return cmp.Compare(a.Int64(), b.Int64())
	}
	if math.IsNaN(a.Real()) || math.IsNaN(b.Real()) {
		return unordered
	}
	sign, _ := value.Compare(numeric(a), numeric(b)) // numbers have an order
	return sign
}

type relation func(t *vm.Thread, a, b value.Value) (value.Value, error)

func comparison(name string, related relation) vm.Func {
	derived := name != "<" && name != "="
	return func(t *vm.Thread, args []value.Value) (value.Value, error) {
		if len(args) < 2 || derived && (args[0].IsNil() || args[1].IsNil()) {
			return value.Nil, needsTwo(name)
		}
		return related(t, args[0], args[1])
	}
}

func less(t *vm.Thread, a, b value.Value) (value.Value, error) {
	if a.IsLong() && b.IsLong() {
		return value.Bool(a.Int64() < b.Int64()), nil
	} else if !object.IsNumber(a) || !object.IsNumber(b) {
		if a.IsNil() || b.IsNil() {
			return value.Nil, object.RaiseText("<: operands must not be nil")
		}
		if result, handled, err := below.handle(t, a, b); handled {
			return result, err
		}
		if !isNumeric(a) || !isNumeric(b) {
			return value.Nil, below.unsuitable(a, b)
		}
	}
	return value.Bool(order(a, b) < 0), nil
}

// equals is =. What is not a number and has no handler compares as by equal?.
func equals(t *vm.Thread, a, b value.Value) (value.Value, error) {
	if !object.IsNumber(a) || !object.IsNumber(b) {
		if result, handled, err := equalTo.handle(t, a, b); handled {
			return result, err
		}
	}
	same, err := equal(t, numeric(a), numeric(b))
	return value.Bool(same), err
}

func greater(t *vm.Thread, a, b value.Value) (value.Value, error) { return less(t, b, a) }
func atLeast(t *vm.Thread, a, b value.Value) (value.Value, error) { return atMost(t, b, a) }

func atMost(t *vm.Thread, a, b value.Value) (value.Value, error) {
	if result, err := less(t, a, b); err != nil || object.Truth(result) {
		return result, err
	}
	return equals(t, a, b)
}

// isLess is less as a condition.
func isLess(t *vm.Thread, a, b value.Value) (bool, error) {
	result, err := less(t, a, b)
	return object.Truth(result), err
}

// bitwise makes a slot of an operation that gives a result, or says what is wrong.
func bitwise(name string, f func(a, b int64) (int64, string)) vm.Func {
	return func(_ *vm.Thread, args []value.Value) (value.Value, error) {
		if len(args) < 2 {
			return value.Nil, needsTwo(name)
		}
		result, wrong := int64(0), "operands must be integers"
		if object.IsIntegral(args[0]) && object.IsIntegral(args[1]) {
			result, wrong = f(args[0].Int64(), args[1].Int64())
		}
		if wrong != "" {
			return value.Nil, object.RaiseText(name + ": " + wrong)
		}
		return value.Long(result), nil
	}
}

func and(a, b int64) (int64, string) { return a & b, "" }
func or(a, b int64) (int64, string)  { return a | b, "" }
func xor(a, b int64) (int64, string) { return a ^ b, "" }

const negativeCount = "the count must not be negative"

func shiftLeft(a, count int64) (int64, string) {
	switch {
	case count < 0:
		return 0, negativeCount
	case a<<count>>count != a:
		return 0, "integer overflow"
	}
	return a << count, ""
}

func shiftRight(a, count int64) (int64, string) {
	if count < 0 {
		return 0, negativeCount
	}
	return a >> count, ""
}

func invert(_ *vm.Thread, args []value.Value) (value.Value, error) {
	switch {
	case len(args) == 0:
		return value.Nil, object.RaiseText("~: needs one argument")
	case !object.IsIntegral(args[0]):
		return value.Nil, object.RaiseText("~: operand must be an integer")
	}
	return value.Long(^args[0].Int64()), nil
}
