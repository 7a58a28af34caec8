package object

import (
	"bytes"
	"math"
	"strconv"
	"unicode/utf8"

	"github.com/xlc-vm/xlc/bytecode/value"
	"github.com/xlc-vm/xlc/compiler/xlang/syntax"
)

// atom appends a value that has no elements.
func (p *printer) atom(buf []byte, v value.Value, mode Mode) ([]byte, error) {
	start := len(buf)
	switch v.Kind() {
	case value.KindString:
		if mode == Display {
			return p.text(buf, v.Str(), false)
		}
		buf, err := p.text(append(buf, '"'), v.Str(), true)
		return append(buf, '"'), err
	case value.KindLong:
		buf = strconv.AppendInt(buf, v.Int64(), 10)
	case value.KindSymbol:
		if mode == Write {
			buf = append(buf, '\'')
		}
		return p.text(buf, v.Str(), false)
	case value.KindDouble:
		if err := p.t.Spend(floatCost); err != nil {
			return buf, err
		}
		buf = AppendFloat(buf, v.Float64())
	case value.KindNil, value.KindAbsent:
		buf = append(buf, "()"...)
	case value.KindBool:
		if buf = append(buf, "#f"...); v.Bool() {
			buf[start+1] = 't'
		}
	case value.KindChar:
		buf = appendChar(buf, rune(v.Int64()), mode)
	case value.KindRegex:
		return p.words(buf, "#/", v.Str(), "/")
	default:
		return p.object(buf, v)
	}
	return p.account(buf, start)
}

func (p *printer) object(buf []byte, v value.Value) ([]byte, error) {
	switch o := v.Object().(type) {
	case *Class:
		return p.words(buf, "#<class ", o.Name, ">")
	case *Err:
		return p.words(buf, "#<err:", o.Kind.Str(), " ", o.Message.Str(), ">")
	case *EngineError:
		return p.words(buf, o.Message)
	case *TypeInstance:
		return p.words(buf, "#<type:", o.Type.Handle.Name, ">")
	case *Handle:
		return p.words(buf, "#<ATOM:0x", strconv.FormatInt(int64(o.number+1), 16), ">")
	case *BaseInstance:
		count, err := o.Base.Objects(p.t)
		if err != nil {
			return buf, err
		}
		return p.words(buf, "#<base:objs ", strconv.Itoa(count), ">")
	}
	switch h := HandleOf(v); h {
	case ProcedureType.Handle():
		return p.words(buf, "#<fn>")
	case OperativeType.Handle():
		return p.words(buf, "#<op>")
	case PrimitiveType.Handle():
		return p.words(buf, "#<prim>")
	default:
		return p.words(buf, "#<obj:", h.Name, ">")
	}
}

func (p *printer) words(buf []byte, words ...string) (_ []byte, err error) {
	for i := 0; i < len(words) && err == nil; i++ {
		buf, err = p.text(buf, words[i], false)
	}
	return buf, err
}

// AppendFloat appends a float with 15 significant digits, in a form that no integer has.
func AppendFloat(buf []byte, f float64) []byte {
	switch {
	case math.IsNaN(f):
		return append(buf, "nan"...)
	case math.IsInf(f, 1):
		return append(buf, "inf"...)
	case math.IsInf(f, -1):
		return append(buf, "-inf"...)
	}
	start := len(buf)
	if buf = strconv.AppendFloat(buf, f, 'g', 15, 64); !bytes.ContainsAny(buf[start:], ".e") {
		buf = append(buf, ".0"...)
	}
	return buf
}

func appendChar(buf []byte, c rune, mode Mode) []byte {
	if mode == Write {
		buf = append(buf, `#\`...)
		if name := syntax.CharName(c); name != "" {
			return append(buf, name...)
		}
	}
	return utf8.AppendRune(buf, c)
}

func appendEscaped(buf []byte, s string) []byte {
	const hex = "0123456789abcdef"
	for i := range len(s) {
		switch c := s[i]; {
		case c == '"' || c == '\\':
			buf = append(buf, '\\', c)
		case c >= ' ':
			buf = append(buf, c)
		case c == '\n':
			buf = append(buf, `\n`...)
		case c == '\t':
			buf = append(buf, `\t`...)
		case c == '\r':
			buf = append(buf, `\r`...)
		default:
			buf = append(buf, '\\', 'x', hex[c>>4], hex[c&15])
		}
	}
	return buf
}
