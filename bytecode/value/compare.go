package value

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
)

// Equal is Hyperlambda's eq. Numbers are equal by value whatever their types, and NaN equals itself; other values
// must have one type. Absent is null. The caller charges for the bytes of text.
func Equal(a, b Value) bool {
	if WidthOf(a, b).Whole() {
		return a.n == b.n
	}
	if a.IsString() {
		return b.IsString() && a.Str() == b.Str()
	}
	if order, ok := ordering(a, b); ok {
		return order == 0
	}
	if p, q := a.Path(), b.Path(); p != nil && q != nil {
		return slices.EqualFunc(p.Steps, q.Steps, func(s, t Step) bool { return s.Text == t.Text })
	}
	return Same(a, b)
}

// Compare orders values as Hyperlambda's lt does, giving -1, 0 or 1. Null is below everything, NaN below every other
// number, and strings go by UTF-16 code unit. Values of unrelated types fail. The caller charges for the bytes of text.
func Compare(a, b Value) (int, error) {
	if WidthOf(a, b).Whole() {
		return cmp.Compare(a.Int64(), b.Int64()), nil
	}
	if order, ok := ordering(a, b); ok {
		return order, nil
	}
	return 0, fmt.Errorf("cannot order %s and %s", Describe(a), Describe(b))
}

func ordering(a, b Value) (order int, ok bool) {
	if a.IsDouble() && b.IsDouble() {
		return cmp.Compare(a.Float64(), b.Float64()), true
	}
	if x, y, _, ok := Aligned(a, b); ok {
		return cmp.Compare(x, y), true
	}
	k, other := a.OrNil().Kind(), b.OrNil().Kind()
	switch {
	case k == KindNil || other == KindNil:
		return cmp.Compare(k, other), true
	case numberKinds.has(k) && numberKinds.has(other):
		return compareNumbers(a, b), true
	case k != other:
		return 0, false
	}
	switch k {
	case KindString, KindSymbol:
		return CompareText(a.Str(), b.Str()), true
	case KindBytes, KindGUID:
		return strings.Compare(a.Str(), b.Str()), true
	case KindBool:
		return cmp.Compare(min(a.n, 1), min(b.n, 1)), true
	case KindChar, KindTime:
		return cmp.Compare(a.Int64(), b.Int64()), true
	case KindDate:
		return cmp.Compare(a.dateTicks(), b.dateTicks()), true
	}
	return 0, false
}

func compareNumbers(a, b Value) int {
	switch floatA, floatB := floatKinds.has(a.Kind()), floatKinds.has(b.Kind()); {
	case floatA && floatB:
		return cmp.Compare(a.Float64(), b.Float64())
	case floatB:
		return compareWithFloat(a, b.Float64())
	case floatA:
		return -compareWithFloat(b, a.Float64())
	}
	x, y := a.wide(), b.wide()
	if p, q, _, ok := Aligned(x.value(), y.value()); ok {
		return cmp.Compare(p, q)
	}
	return compareWide(x, y)
}

// compareWithFloat compares an integer or a decimal with f, exactly.
func compareWithFloat(v Value, f float64) int {
	if math.IsNaN(f) || math.IsInf(f, 0) {
		return cmp.Compare(0, f)
	}
	if coefficient, unit, ok := v.exactRatio(); ok {
		// A fused multiply-add rounds only its result, so the sign is the true one.
		return cmp.Compare(0, math.FMA(f, unit, -coefficient))
	}
	return compareWideWithFloat(v.wide(), f)
}

// CompareText orders two UTF-8 strings by their UTF-16 code units.
func CompareText(a, b string) int {
	const block = 64
	i, shorter := 0, min(len(a), len(b))
	for i+block <= shorter && a[i:i+block] == b[i:i+block] {
		i += block
	}
	for ; i < shorter; i++ {
		if a[i] != b[i] {
			return cmp.Compare(utf16Rank(a[i]), utf16Rank(b[i]))
		}
	}
	return cmp.Compare(len(a), len(b))
}

// utf16Rank moves the first bytes of U+E000 to U+FFFF above those of the characters that need surrogates. That is all
// the difference between the two orders.
func utf16Rank(c byte) int {
	if c == 0xEE || c == 0xEF {
		return int(c) + 0x100
	}
	return int(c)
}
