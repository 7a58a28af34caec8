package lib

import (
	"cmp"
	"math"
	"strconv"
	"strings"

	"github.com/xlc-vm/xlc/base/internal/text"
	"github.com/xlc-vm/xlc/base/internal/xlang/object"
	"github.com/xlc-vm/xlc/bytecode/value"
	"github.com/xlc-vm/xlc/vm"
)

// draft is a string that is being built while scripts run, where the memory meter can see it.
type draft struct {
	value.Header
	text.Builder
}

func newDraft(t *vm.Thread) *draft {
	d := &draft{Builder: text.Builder{Meter: &t.Meter}}
	t.Keep(value.Of(d))
	return d
}

// Measure implements value.Object. A builder has at most twice the room that it uses.
func (d *draft) Measure(s *value.Sizer) { s.Bytes(2 * d.Len()) }

// longestSlot has room for the widest width and the most decimals.
const longestSlot = 256

var errTemplate = &fault{"value", "a slot must be {} or {:[<>][width][.decimals]}"}

func (u unit) format(t *vm.Thread, args []value.Value) (value.Value, error) {
	template, values, out := args[0].Str(), args[1:], newDraft(t)
	out.Reserve(len(template) + 8*len(values))
	for out.Spend(4 * stepCost) {
		brace, err := text.Span(&t.Meter, template, 1, func(c byte) bool { return c != '{' && c != '}' })
		if err != nil {
			return value.Nil, err
		} else if brace == len(template) {
			break
		}
		out.Add(template[:brace])
		if template = template[brace:]; template[0] == '}' || strings.HasPrefix(template, "{{") {
			out.AddByte(template[0])
			template = strings.TrimPrefix(template[1:], template[:1])
			continue
		}
		end := strings.IndexByte(template[:min(len(template), longestSlot)], '}')
		if end < 0 {
			return value.Nil, errTemplate
		} else if len(values) == 0 {
			return value.Nil, object.Fail("value", "Str format: more {} slots than arguments")
		}
		if err := u.fill(t, out, template[1:end], values[0]); err != nil {
			return value.Nil, err
		}
		template, values = template[end+1:], values[1:]
	}
	if out.Err() == nil && len(values) > 0 {
		return value.Nil, object.Fail("value", "Str format: fewer {} slots than arguments")
	}
	out.Add(template)
	return text.Result(out.Text())
}

// fill adds a value as the text between a slot's braces says.
func (u unit) fill(t *vm.Thread, out *draft, slot string, v value.Value) error {
	if slot == "" {
		var small [64]byte
		shown, err := object.Append(t, small[:0], object.Display, v)
		if err == nil {
			_, err = out.Write(shown)
		}
		return err
	}
	out.Spend(len(slot))
	s, err := u.field(t, slot, v)
	out.Add(s)
	return err
}

func (u unit) field(t *vm.Thread, slot string, v value.Value) (s string, err error) {
	slot, ok := strings.CutPrefix(slot, ":")
	side := text.End
	if rest, right := strings.CutPrefix(slot, ">"); right {
		side, slot = text.Start, rest
	} else {
		slot = strings.TrimPrefix(slot, "<")
	}
	widthText, decimalsText, fixed := strings.Cut(slot, ".")
	width, widthErr := strconv.ParseUint(cmp.Or(widthText, "0"), 10, 63)
	decimals, decimalsErr := strconv.ParseUint(cmp.Or(decimalsText, "0"), 10, 63)
	switch {
	case !ok || widthErr != nil || decimalsErr != nil:
		return "", errTemplate
	case fixed && isFinite(v):
		s, err = withDecimals(t, v, int64(decimals))
	default:
		s, err = object.Text(t, object.Display, v)
	}
	if err != nil {
		return "", err
	}
	return text.Pad(&t.Meter, s, side, " ", int64(width), text.Unit(u))
}

func withDecimals(t *vm.Thread, n value.Value, decimals int64) (string, error) {
	// No float has more decimals than this. The many digits of a very large or very precise one are slow to find.
	const mostDecimals, callCost, digitCost = 1074, 64, 32
	var digits string
	exact := min(decimals, mostDecimals)
	if n.IsDouble() {
		digits = strconv.FormatFloat(offTie(n.Float64(), int(exact)), 'f', int(exact), 64)
	} else if digits, exact = value.Format(n), 0; decimals > 0 {
		digits += "."
	}
	if err := t.Spend(callCost + digitCost*len(digits)); err != nil || exact == decimals {
		return digits, err
	}
	width := int64(len(digits)) + min(decimals-exact, vm.Unlimited)
	return text.Pad(&t.Meter, digits, text.End, "0", width, text.Bytes)
}

// offTie moves a float that lies halfway between two roundings away from zero, where Float round would send it.
func offTie(f float64, decimals int) float64 {
	next := math.Nextafter(f, 2*f)
	if halves := math.Ldexp(f, decimals+1); math.Abs(halves) < 1<<53 && int64(halves)&1 == 1 &&
		halves == math.Trunc(halves) && math.Abs(next-f) < math.Pow10(-decimals) {
		return next
	}
	return f
}
