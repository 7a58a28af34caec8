package lib

import (
	"errors"
	"strconv"
	"strings"

	"github.com/xlc-vm/xlc/base/internal/text"
	"github.com/xlc-vm/xlc/base/internal/xlang/object"
	"github.com/xlc-vm/xlc/bytecode/value"
	"github.com/xlc-vm/xlc/vm"
)

func declareConvert(c *catalogue) {
	c.add("Convert", row{"to", "x handle [radix]", "Converts to the type of a handle, or gives nil.", convert})
	c.add("",
		row{"%number->str", "n:number [radix]", "Writes a number, in a radix from 2 to 36.", withRadix(numberToText)},
		row{"%str->number", "s:string [radix]", "Reads an integer, or gives nil.", withRadix(textToInteger)},
	)
}

// withRadix makes a slot of a conversion, whose radix is 0 if none is given.
func withRadix(f func(t *vm.Thread, v value.Value, radix int) (value.Value, error)) vm.Func {
	return func(t *vm.Thread, args []value.Value) (value.Value, error) {
		radix, err := radixIn(args[1:])
		if err != nil {
			return value.Nil, err
		}
		return f(t, args[0], radix)
	}
}

func radixIn(optional []value.Value) (int, error) {
	if len(optional) == 0 || optional[0].IsNil() {
		return 0, nil
	} else if radix := optional[0].Int64(); optional[0].IsLong() && radix >= 2 && radix <= 36 {
		return int(radix), nil
	}
	return 0, &fault{"value", "the radix must be an integer from 2 to 36"}
}

func numberToText(t *vm.Thread, n value.Value, radix int) (value.Value, error) {
	if n.IsDouble() {
		return display(t, []value.Value{n})
	} else if radix == 0 {
		radix = 10
	}
	digits := strconv.FormatInt(n.Int64(), radix)
	if err := t.Spend(stepCost * len(digits)); err != nil {
		return value.Nil, err
	}
	return value.String(digits), t.Alloc(len(digits))
}

func textToInteger(t *vm.Thread, v value.Value, radix int) (value.Value, error) {
	digits, negative := skipSign(v.Str()), strings.HasPrefix(v.Str(), "-")
	if radix == 0 {
		if radix = 10; len(digits) > 2 && digits[0] == '0' && digits[1]|' ' == 'x' {
			radix, digits = 16, digits[2:]
		}
	}
	// ParseUint reports an overflow before it has seen whether the rest is digits at all.
	valid, err := text.Span(&t.Meter, digits, stepCost, func(c byte) bool { return digitValue(c) < radix })
	if err != nil || valid < len(digits) {
		return value.Nil, err
	}
	// This many digits overflow in every radix, so ParseUint need see no more.
	if most := 65; len(digits) > most {
		zeros, err := text.Span(&t.Meter, digits[:len(digits)-1], stepCost, func(c byte) bool { return c == '0' })
		if err != nil {
			return value.Nil, err
		}
		digits = digits[zeros:min(zeros+most, len(digits))]
	}
	size, err := strconv.ParseUint(digits, radix, 64)
	switch {
	case errors.Is(err, strconv.ErrSyntax):
		return value.Nil, nil
	case negative && size <= 1<<63:
		return value.Long(-int64(size)), nil
	case size < 1<<63:
		return value.Long(int64(size)), nil
	}
	return value.Nil, object.RaiseText("str->number: integer overflow")
}

// digitValue returns what a digit or a letter is worth, or else 36.
func digitValue(c byte) int {
	if isDigit(rune(c)) {
		return int(c - '0')
	} else if isLetter(rune(c)) {
		return int(c|' '-'a') + 10
	}
	return 36
}

func convert(t *vm.Thread, args []value.Value) (value.Value, error) {
	v, source := args[0], object.HandleOf(args[0])
	target, ok := value.As[*object.Handle](args[1])
	if !ok {
		return value.Nil, &fault{"type", "not a handle"}
	} else if source == nil || source == target {
		return v, nil
	}
	if converter, err := converterFor(t, source, target); err != nil {
		return value.Nil, err
	} else if !converter.IsNil() {
		return t.TailCall(converter, v)
	}
	radix, err := radixIn(args[2:])
	if err != nil {
		return value.Nil, err
	}
	to := func(k object.Builtin) bool { return target == k.Handle() }
	switch from := v.Kind(); {
	case to(object.StringType) && object.IsNumber(v):
		return numberToText(t, v, radix)
	case to(object.StringType) && from == value.KindSymbol:
		return value.String(v.Str()), nil
	case to(object.StringType) && from == value.KindPair:
		return charactersToText(t, args)
	case to(object.IntegerType) && isNumeric(v):
		return truncate(v)
	case to(object.IntegerType) && from == value.KindString:
		return textToInteger(t, v, radix)
	case to(object.FloatType) && (from == value.KindLong || from == value.KindString):
		return floatFrom(t, args)
	case to(object.CharacterType) && from == value.KindLong:
		return charFromInt(t, args)
	case to(object.SymbolType) && from == value.KindString:
		return toSymbol(t, args)
	case to(object.VectorType) && from == value.KindPair:
		return vectorFromList(t, args)
	case to(object.ListType) && from == value.KindVector:
		return fromSequence(t, args)
	}
	return value.Nil, nil
}

// converterFor returns the handler that a custom type has for a conversion, or nil. Built-in types have none.
func converterFor(t *vm.Thread, source, target *object.Handle) (converter value.Value, err error) {
	try := func(key, table value.Value) {
		if converter.IsNil() && err == nil {
			converter, err = valueOr(t, value.Nil, key, table)
		}
	}
	if y := target.Custom(); y != nil {
		try(value.Of(source), y.From)
		try(value.Bool(true), y.From)
	}
	if y := source.Custom(); y != nil {
		try(value.Of(target), y.To)
	}
	return converter, err
}
