package value

import (
	"encoding/base64"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
	"unsafe"
)

// KindNamed returns the kind that has that name in Hyperlambda source.
func KindNamed(typeName string) (Kind, bool) {
	switch typeName {
	case "x":
		return KindPath, true
	case "single":
		return KindFloat, true
	}
	for k := KindBool; k <= KindNode; k++ {
		if kindNames[k] == typeName && k != KindAbsent && k != KindSymbol && k != KindRegex {
			return k, true
		}
	}
	return KindNil, false
}

// Parse reads the literal text of any Hyperlambda type but node. A string or an expression shares memory with text.
func Parse(k Kind, text string) (Value, error) {
	const longestScalar = 64 << 10
	if len(text) > longestScalar && k != KindString && k != KindPath && k != KindBytes {
		return Nil, badLiteral(k, text, "at most 64 KiB of text")
	}
	switch k {
	case KindString:
		return String(text), nil
	case KindPath:
		path, err := ParsePath(text)
		return OfPath(path), err
	case KindBool:
		return parseBool(text)
	case KindInt, KindLong, KindSByte, KindByte, KindShort, KindUShort, KindUInt, KindULong, KindTime:
		return parseInteger(k, text)
	case KindDouble, KindFloat:
		return parseFloat(k, text)
	case KindDecimal:
		if n, ok := scanNumeral(text); ok && n.exponent == "" {
			return n.decimal(text)
		}
		return Nil, badLiteral(k, text, "digits with an optional point, and no exponent")
	case KindChar:
		return parseChar(text)
	case KindDate:
		return parseDate(text)
	case KindGUID:
		return parseGUID(text)
	case KindBytes:
		return parseBytes(text)
	}
	return Nil, fmt.Errorf("the type %s has no literal", k)
}

func badLiteral(k Kind, text, expected string) error {
	return fmt.Errorf("%s is not a valid %s: expected %s", Excerpt(text), k, expected)
}

// Excerpt quotes the start of text for an error message.
func Excerpt(text string) string {
	const most = 60
	if len(text) > most {
		return strconv.Quote(strings.ToValidUTF8(text[:most], "")) + "..."
	}
	return strconv.Quote(text)
}

func parseBool(text string) (Value, error) {
	word := strings.TrimSpace(text)
	if isTrue := strings.EqualFold(word, "true"); isTrue || strings.EqualFold(word, "false") {
		return Bool(isTrue), nil
	}
	return Nil, badLiteral(KindBool, text, "true or false")
}

func cutSign(text string) (rest string, negative bool) {
	if text != "" && (text[0] == '-' || text[0] == '+') {
		return text[1:], text[0] == '-'
	}
	return text, false
}

func isDigit(c byte) bool { return c-'0' <= 9 }

func cutDigits(text string) (digits, rest string) {
	i := 0
	for i < len(text) && isDigit(text[i]) {
		i++
	}
	return text[:i], text[i:]
}

func parseInteger(k Kind, text string) (Value, error) {
	digits, negative := cutSign(strings.TrimSpace(text))
	magnitude, err := strconv.ParseUint(digits, 10, 64)
	if err != nil && !errors.Is(err, strconv.ErrRange) {
		return Nil, badLiteral(k, text, "a whole number")
	}
	if v, ok := (integer{magnitude, negative}).as(k); ok && err == nil {
		return v, nil
	}
	return Nil, outOfRange(Excerpt(text), k)
}

func outOfRange(what string, k Kind) error {
	return fmt.Errorf("%w: %s is outside the range of %s", ErrOverflow, what, k)
}

// numeral is the text of a number, in parts.
type numeral struct {
	negative                  bool
	whole, fraction, exponent string
}

func scanNumeral(text string) (n numeral, ok bool) {
	text, n.negative = cutSign(strings.TrimSpace(text))
	n.whole, text = cutDigits(text)
	if n.whole != "" && strings.HasPrefix(text, ",") {
		rest := strings.TrimLeft(text, ",0123456789")
		n.whole, text = n.whole+strings.ReplaceAll(text[:len(text)-len(rest)], ",", ""), rest
	}
	if rest, found := strings.CutPrefix(text, "."); found {
		n.fraction, text = cutDigits(rest)
	}
	if text != "" && text[0]|0x20 == 'e' {
		unsigned, _ := cutSign(text[1:])
		if digits, rest := cutDigits(unsigned); digits != "" && rest == "" {
			n.exponent, text = text[1:], ""
		}
	}
	return n, text == "" && (n.whole != "" || n.fraction != "")
}

func parseFloat(k Kind, text string) (Value, error) {
	plain := strings.TrimSpace(text)
	if _, ok := scanNumeral(plain); !ok {
		word, _ := cutSign(plain)
		if !strings.EqualFold(word, "Infinity") && !strings.EqualFold(plain, "NaN") {
			return Nil, badLiteral(k, text, "a number")
		}
	}
	f, err := strconv.ParseFloat(strings.ReplaceAll(plain, ",", ""), floatBits(k))
	if err != nil && !math.IsInf(f, 0) {
		return Nil, badLiteral(k, text, "a number")
	}
	return floatOf(k, f), nil
}

func parseChar(text string) (Value, error) {
	r, size := utf8.DecodeRuneInString(text)
	if text == "" || size != len(text) || r > math.MaxUint16 || !utf8.ValidString(text) {
		return Nil, badLiteral(KindChar, text, "one character, up to U+FFFF")
	}
	return Char(r), nil
}

func parseBytes(text string) (Value, error) {
	compact := strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) {
			return -1
		}
		return r
	}, text)
	data, err := base64.StdEncoding.DecodeString(compact)
	if err != nil {
		return Nil, fmt.Errorf("%s is not valid bytes: expected padded base64", Excerpt(text))
	}
	return Text(KindBytes, string(data)), nil
}

// ParseCost returns the fuel for Parse.
func ParseCost(k Kind, text string) int {
	const call, wide = 20, 300
	switch {
	case k == KindString:
		return 0
	case k == KindPath: // each level of braces reads its text again
		return call + len(text)*(2+min(strings.Count(text, "{"), MaxPathNesting))
	case k == KindDecimal && len(text) >= len(powersOfTen):
		return wide + len(text)
	}
	return call + 2*len(text)
}

// MostPathSize returns a bound on the Size of the path that ParsePath makes of text, to charge beforehand.
func MostPathSize(text string) int {
	const stepSize = int(unsafe.Sizeof(Step{}))
	paths := 1 + strings.Count(text, "{")
	steps := paths + strings.Count(text, "/")
	return 2*steps*stepSize + (2*steps+strings.Count(text, "|"))*ValueSize + len(text)*min(paths, MaxPathNesting+1)
}
