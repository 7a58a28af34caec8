package format

import (
	"strconv"
	"strings"

	"github.com/xlc-vm/xlc/bytecode/value"
)

// The marks of a picture's parts, besides the characters 0 # . , % and ; which stand for themselves.
const (
	literalMark  = '\''
	exponentMark = 'E'
)

// cutPart splits the first part off a picture.
func cutPart(picture string) (mark byte, part, rest string) {
	switch picture[0] {
	case '0', '#', '.', ',', '%', ';':
		return picture[0], picture[:1], picture[1:]
	case '\'', '"':
		part, rest, _ = strings.Cut(picture[1:], picture[:1])
		return literalMark, part, rest
	case '\\':
		end := min(2, len(picture))
		return literalMark, picture[1:end], picture[end:]
	case 'E', 'e':
		zeros := picture[1:]
		if strings.HasPrefix(zeros, "+") || strings.HasPrefix(zeros, "-") {
			zeros = zeros[1:]
		}
		if rest = strings.TrimLeft(zeros, "0"); len(rest) < len(zeros) {
			return exponentMark, picture[:len(picture)-len(rest)], rest
		}
	}
	return literalMark, picture[:1], picture[1:]
}

// section is the part of a picture for positive, negative or zero values.
type section struct {
	text string
	// whole and decimals count the placeholders on each side of the point. The least say how many are always filled.
	whole, decimals, leastWhole, leastDecimals int
	// shift is the power of ten that the value is multiplied by.
	shift               int
	grouped, scientific bool
}

// cutSection splits the first section off a picture.
func (w *writer) cutSection(picture string) (s section, rest string) {
	s.text = picture
	commas, pastPoint := 0, false
	for rest = picture; rest != "" && w.Spend(partCost); {
		var mark byte
		mark, _, rest = cutPart(rest)
		if mark == ';' {
			s.text = picture[:len(picture)-len(rest)-1]
			break
		}
		switch placeholder := mark == '0' || mark == '#'; {
		case placeholder && pastPoint:
			if s.decimals++; mark == '0' {
				s.leastDecimals = s.decimals
			}
		case placeholder:
			s.whole, s.grouped, commas = s.whole+1, s.grouped || commas > 0, 0
			if mark == '0' || s.leastWhole > 0 {
				s.leastWhole++
			}
		case mark == ',' && s.whole > 0 && !pastPoint:
			commas++
		case mark == '.':
			pastPoint = true
		case mark == '%':
			s.shift += 2
		case mark == exponentMark:
			s.scientific = true
		}
	}
	s.shift -= 3 * commas
	return s, rest
}

func (s section) round(d digits) digits {
	if d = d.shifted(s.shift); s.scientific {
		return d.rounded(s.whole + s.decimals)
	}
	return d.rounded(d.point + s.decimals)
}

func (w *writer) picture(v value.Value, picture string) {
	positive, others := w.cutSection(picture)
	negative, rest := w.cutSection(others)
	zero, _ := w.cutSection(rest)

	var room digitRoom
	d := pictureDigits(room[:0], v)
	s, minus := positive, d.negative
	if d.negative && negative.text != "" {
		s, minus = negative, false
	}
	if d = s.round(d); d.isZero() {
		s, minus = positive, minus && isFloat(v) && others == "" && positive.leastWhole+positive.leastDecimals > 0
		if zero.text != "" {
			s = zero
		}
	}
	w.minus(minus)
	w.section(s, d)
}

// pictureDigits takes a float as it prints, so that 1.005 is the tie that it looks like and no true digit is lost.
func pictureDigits(buf []byte, v value.Value) digits {
	if !isFloat(v) {
		return digitsOf(value.AppendFormat(buf, v))
	}
	bits, trusted := 64, 15
	if !v.IsDouble() {
		bits, trusted = 32, 7
	}
	d := digitsOf(strconv.AppendFloat(buf, v.Float64(), 'e', -1, bits))
	return d.rounded(max(trusted, d.point))
}

func (w *writer) section(s section, d digits) {
	exponent := 0
	if s.scientific && !d.isZero() {
		exponent, d.point = d.point-s.whole, s.whole
	}
	// The digits before the point are counted down from the left, and those after it are counted up.
	whole, decimal := max(d.point, s.leastWhole), 0
	decimals := max(len(d.significant)-d.point, s.leastDecimals)
	pastPoint := false
	for rest := s.text; rest != "" && w.Spend(partCost); {
		var mark byte
		var part string
		mark, part, rest = cutPart(rest)
		switch placeholder := mark == '0' || mark == '#'; {
		case placeholder && pastPoint:
			if decimal < decimals {
				w.AddByte(d.at(d.point + decimal))
			}
			decimal++
		case placeholder, mark == '.' && !pastPoint:
			for ; whole >= max(s.whole, 1) && w.Spend(2); whole-- {
				w.wholeDigit(d, whole, s.grouped)
			}
			s.whole--
			if pastPoint = mark == '.'; pastPoint && decimals > 0 {
				w.AddByte('.')
			}
		case mark == exponentMark && s.scientific:
			s.scientific = false
			w.exponent(part[0], part[1] == '+', exponent, strings.Count(part, "0"))
		case mark != '.' && mark != ',':
			w.Add(part)
		}
	}
}
