package hyper

import (
	"encoding/base64"
	"fmt"

	"github.com/xlc-vm/xlc/base/internal/text"
	"github.com/xlc-vm/xlc/bytecode/value"
	"github.com/xlc-vm/xlc/vm"
)

// convertCost is the fuel for turning a scalar into text, or back.
const convertCost = 30

func convert(t *vm.Thread, args []value.Value) (value.Value, error) {
	if err := exactlyOne("convert", args[0]); err != nil {
		return value.Nil, err
	}
	v, _ := args[0].OneValue()
	target, err := text.Required(&t.Meter, args[1], "the type to convert to")
	if err != nil {
		return value.Nil, err
	}
	switch target {
	case "base64":
		return encodeBase64(t, v, base64.StdEncoding)
	case "base64-url":
		return encodeBase64(t, v, base64.RawURLEncoding)
	case "from-base64":
		if !v.IsString() {
			return value.Nil, fmt.Errorf("cannot convert %s from base64", value.Describe(v))
		}
		if err := chargeText(t, v.Str()); err != nil {
			return value.Nil, err
		}
		return value.Parse(value.KindBytes, v.Str())
	}
	kind, known := value.KindNamed(target)
	if !known {
		return value.Nil, fmt.Errorf("cannot convert to %s, which is not a type", value.Excerpt(target))
	}
	return convertTo(t, v, kind)
}

func convertTo(t *vm.Thread, v value.Value, kind value.Kind) (_ value.Value, err error) {
	from := v.Kind()
	if from == kind || v.IsReal() && (kind == value.KindInt || kind == value.KindLong || kind == value.KindDouble) {
		return value.Convert(v, kind)
	}
	if err := t.Spend(convertCost); err != nil {
		return value.Nil, err
	}
	textual := kind == value.KindString || kind == value.KindPath || kind == value.KindNode
	switch {
	case from == value.KindNode && kind == value.KindString:
		return printed(t, value.ChildrenOf(v.Node()), false)
	case from == value.KindBytes && textual:
		v, err = text.Result(text.Decode(&t.Meter, v.Str()))
	case from == value.KindPath:
		err = t.Alloc(v.Path().Size())
	default:
		err = chargeText(t, v.Str())
	}
	if err != nil {
		return value.Nil, err
	}
	if !textual {
		return value.Convert(v, kind)
	}
	if v, err = value.Convert(v, value.KindString); err != nil || kind == value.KindString {
		return v, err
	}
	if kind == value.KindPath {
		return parsePath(t, v.Str())
	}
	root, err := Parse(t, v.Str())
	return value.Reference(root), err
}

// chargeText charges for reading text a character at a time, into something no larger.
func chargeText(t *vm.Thread, s string) error {
	const scalarSize = 32
	if err := t.Alloc(scalarSize + len(s)); err != nil {
		return err
	}
	return t.Spend(2 * len(s))
}

func encodeBase64(t *vm.Thread, v value.Value, encoding *base64.Encoding) (value.Value, error) {
	if !v.IsString() && v.Kind() != value.KindBytes {
		return value.Nil, fmt.Errorf("cannot convert %s to base64", value.Describe(v))
	}
	// Whole groups of three bytes encode apart.
	const piece = 3 << 12
	b := text.Builder{Meter: &t.Meter}
	b.Reserve(encoding.EncodedLen(len(v.Str())))
	for rest := v.Str(); rest != "" && b.Spend(min(len(rest), piece)); rest = rest[min(len(rest), piece):] {
		b.Add(encoding.EncodeToString([]byte(rest[:min(len(rest), piece)])))
	}
	return text.Result(b.Text())
}
