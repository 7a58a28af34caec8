package jsondata

import (
	"strings"

	"github.com/tidwall/gjson"
)

// skim finds the wanted members of a record and shows that it is valid, in one pass, which takes under half the time of
// two. It knows only what most records are made of: names and strings without escapes, numbers without exponents, and
// the three words. Any other value goes to the validator, and so does the whole record if skim reports false.
func (d *Decoder) skim(text string) bool {
	// The closing brace stops every scan outside a string, so those need no test for the end of the text.
	last := len(text) - 1
	if last < 1 || text[0] != '{' || text[last] != '}' {
		return false
	}
	for i := 1; ; i++ {
		if i = afterBlanks(text, i); text[i] != '"' {
			return false
		}
		nameEnd := plainEnd(text, i+1)
		if nameEnd+2 > last || text[nameEnd] != '"' || text[nameEnd+1] != ':' {
			return false
		}
		name, start := text[i+1:nameEnd], afterBlanks(text, nameEnd+2)
		switch i = start; text[i] {
		case '"':
			if end := plainEnd(text, i+1); end < last && text[end] == '"' {
				i = end + 1
			}
		case 't':
			i = afterWord(text, i, "true")
		case 'f':
			i = afterWord(text, i, "false")
		case 'n':
			i = afterWord(text, i, "null")
		default:
			i = afterPlainNumber(text, i)
		}
		if i == start {
			if i = valueEnd(text, start); i > last || !gjson.Valid(text[start:i]) {
				return false
			}
		}
		if d.sieve&bitOf(name) != 0 {
			d.note(name, span{start, i})
		}
		if i = afterBlanks(text, i); text[i] != ',' {
			d.skimmed = i == last
			return d.skimmed
		}
	}
}

func afterBlanks(text string, i int) int {
	for text[i] == ' ' || text[i] == '\n' {
		i++
	}
	return i
}

func afterWord(text string, i int, word string) int {
	if strings.HasPrefix(text[i:], word) {
		return i + len(word)
	}
	return i
}

// afterPlainNumber returns start unless a number without an exponent is there.
func afterPlainNumber(text string, start int) int {
	first := start
	if text[first] == '-' {
		first++
	}
	i := afterDigits(text, first)
	if i == first || text[first] == '0' && i > first+1 {
		return start
	}
	if point := i; text[point] == '.' {
		if i = afterDigits(text, point+1); i == point+1 {
			return start
		}
	}
	if text[i]|0x20 == 'e' {
		return start
	}
	return i
}

func afterDigits(text string, i int) int {
	for text[i]-'0' <= 9 {
		i++
	}
	return i
}
