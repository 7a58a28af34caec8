package format

import "strings"

var (
	small = [...]string{
		"zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve",
		"thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen",
	}
	tens  = [...]string{2: "twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"}
	units = [...]struct {
		size uint64
		name string
	}{{1e12, "trillion"}, {1e9, "billion"}, {1e6, "million"}, {1e3, "thousand"}, {100, "hundred"}}
)

// Words spells n in lower-case English, in at most 300 bytes.
func Words(n int64) string {
	var room [48]string
	words, size := room[:0], uint64(n)
	if n < 0 {
		words, size = append(words, "minus"), -size
	}
	return strings.Join(appendWords(words, size), " ")
}

func appendWords(words []string, n uint64) []string {
	start := len(words)
	for _, unit := range units {
		if n >= unit.size {
			words = append(appendWords(words, n/unit.size), unit.name)
			n %= unit.size
		}
	}
	if len(words) > start {
		if n == 0 {
			return words
		}
		words = append(words, "and")
	}
	switch {
	case n < uint64(len(small)):
		return append(words, small[n])
	case n%10 == 0:
		return append(words, tens[n/10])
	}
	return append(words, tens[n/10]+"-"+small[n%10])
}
