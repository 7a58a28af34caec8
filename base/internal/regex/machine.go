package regex

import (
	"regexp/syntax"
	"slices"
	"sync"
	"unicode/utf8"

	"github.com/xlc-vm/xlc/bytecode/value"
)

const (
	// stepCost is the fuel for one instruction, and batch is how much work is done between two charges.
	stepCost, batch = 2, 1 << 12
	// freeScratch is how many choices, and words of marks, a search has before it is charged for memory.
	freeScratch = 64
)

// machine searches one text by backtracking. It marks each fork that it takes at each position, and never takes one
// twice, since what failed once would fail again. The marks outlive a match, so finding all matches is linear too.
type machine struct {
	*Regex
	meter *value.Meter
	text  string
	// whole is whether a match must end where the text does.
	whole   bool
	bounds  []int
	choices []choice
	// marks has a bit for each fork at each position from origin on. None is set at reached or beyond.
	marks           []uint64
	origin, reached int
	// work is fuel that is owed, and paid the number of choices that memory has been charged for.
	work, paid int
}

// choice is a way not yet tried: instruction pc at each position from first to last. If pc is negative, it instead
// restores bound number ^pc to first.
type choice struct{ pc, first, last int32 }

const choiceSize = 12

var machines = sync.Pool{New: func() any { return new(machine) }}

func (r *Regex) machine(m *value.Meter, text string) *machine {
	x := machines.Get().(*machine)
	*x = machine{
		Regex: r, meter: m, text: text, paid: freeScratch,
		bounds: slices.Grow(x.bounds[:0], 2*r.groups)[:2*r.groups], choices: x.choices, marks: x.marks[:0],
	}
	return x
}

func (x *machine) release() {
	if x.Regex, x.meter, x.text = nil, nil, ""; cap(x.choices)+cap(x.marks) <= 1<<14 {
		machines.Put(x)
	}
}

func (x *machine) pay() error {
	owed := x.work
	x.work = 0
	return x.meter.Spend(owed)
}

// search finds the leftmost match that starts at or after from, and leaves it in bounds.
func (x *machine) search(from int) (bool, error) {
	x.work += 16 + len(x.bounds)
	for i := range x.bounds {
		x.bounds[i] = -1
	}
	x.unmark(from)
	for at := from; at <= len(x.text); at += x.width(at) {
		if at > 0 && (x.startsText || x.whole) {
			break
		}
		if x.work++; x.nullable || at < len(x.text) && x.first.has(x.text[at]) {
			if at >= x.reached {
				clear(x.marks[:min(len(x.marks), (x.reached-x.origin)*x.forks/64+1)])
				x.origin, x.reached = at, at
			}
			if found, err := x.try(at); err != nil {
				return false, err
			} else if found {
				return true, x.pay()
			}
		}
		if x.work >= batch {
			if err := x.pay(); err != nil {
				return false, err
			}
		}
	}
	return false, x.pay()
}

// unmark clears the marks of one position. Where the last match ended, they may have led to it and not to failure.
func (x *machine) unmark(at int) {
	if at < x.reached {
		x.work += x.forks
		for bit := (at - x.origin) * x.forks; bit < min((at+1-x.origin)*x.forks, 64*len(x.marks)); bit++ {
			x.marks[bit/64] &^= 1 << (bit % 64)
		}
	}
}

// width returns the bytes of the character at a position, and 1 at the end.
func (x *machine) width(at int) int {
	if at >= len(x.text) || x.text[at] < utf8.RuneSelf || x.dialect == XLang {
		return 1
	}
	_, size := utf8.DecodeRuneInString(x.text[at:])
	return size
}

// try matches at one position.
func (x *machine) try(start int) (bool, error) {
	x.choices = x.choices[:0]
	code, text := x.code, x.text
	for pc, at := x.start, start; ; {
		if x.work += stepCost; x.work >= batch {
			if err := x.pay(); err != nil {
				return false, err
			}
		}
		in, ok := &code[pc], false
		switch in.op {
		case opOne:
			if at >= len(text) {
				break
			}
			if c := text[at]; c < utf8.RuneSelf || x.dialect == XLang {
				ok, at = in.class.bytes.has(c), at+1
			} else {
				r, size := utf8.DecodeRuneInString(text[at:])
				ok, at = in.class.has(r, &x.work), at+size
			}
		case opFork:
			bit := uint((at-x.origin)*x.forks + int(in.fork))
			if bit/64 >= uint(len(x.marks)) {
				if err := x.growMarks(int(bit/64) + 1); err != nil {
					return false, err
				}
			}
			if ok = x.marks[bit/64]>>(bit%64)&1 == 0; !ok {
				break
			}
			x.marks[bit/64] |= 1 << (bit % 64)
			x.reached = max(x.reached, at+1)
			if top := len(x.choices) - 1; top >= 0 && x.choices[top].pc == in.arg && int(x.choices[top].last) == at-1 {
				x.choices[top].last++
			} else if err := x.push(in.arg, at); err != nil {
				return false, err
			}
		case opSave:
			if err := x.push(^in.arg, x.bounds[in.arg]); err != nil {
				return false, err
			}
			ok, x.bounds[in.arg] = true, at
		case opAssert:
			ok = x.holds(syntax.EmptyOp(in.arg), at)
		case opLastEnd:
			ok = at == len(text) || at == len(text)-1 && text[at] == '\n'
		case opMatch:
			if !x.whole || at == len(text) {
				x.bounds[0], x.bounds[1] = start, at
				return true, nil
			}
		}
		if ok {
			pc = in.next
		} else if pc, at = x.backtrack(); pc < 0 {
			return false, nil
		}
	}
}

func (x *machine) push(pc int32, at int) error {
	if len(x.choices) == x.paid {
		if err := x.meter.Alloc(2 * x.paid * choiceSize); err != nil {
			return err
		}
		x.choices = slices.Grow(x.choices, x.paid)
		x.paid *= 2
	}
	x.choices = append(x.choices, choice{pc, int32(at), int32(at)})
	return nil
}

// backtrack takes the latest choice. Its pc is negative if there is none.
func (x *machine) backtrack() (pc int32, at int) {
	for top := len(x.choices) - 1; top >= 0; top-- {
		c := &x.choices[top]
		if c.pc < 0 {
			x.bounds[^c.pc] = int(c.first)
			continue
		}
		if c.last--; c.last >= c.first {
			top++
		}
		x.choices = x.choices[:top]
		return c.pc, int(c.last) + 1
	}
	return -1, 0
}

func (x *machine) growMarks(words int) error {
	had := len(x.marks)
	if words = max(words, 2*had); words > freeScratch {
		if err := x.meter.Alloc(8 * words); err != nil {
			return err
		}
	}
	x.marks = slices.Grow(x.marks, words-had)[:words]
	clear(x.marks[had:])
	return nil
}

func (x *machine) holds(assertion syntax.EmptyOp, at int) bool {
	switch assertion {
	case syntax.EmptyBeginText:
		return at == 0
	case syntax.EmptyEndText:
		return at == len(x.text)
	case syntax.EmptyBeginLine:
		return at == 0 || x.text[at-1] == '\n'
	case syntax.EmptyEndLine:
		return at == len(x.text) || x.text[at] == '\n'
	case syntax.EmptyWordBoundary, syntax.EmptyNoWordBoundary:
		before, _ := utf8.DecodeLastRuneInString(x.text[:at])
		after, _ := utf8.DecodeRuneInString(x.text[at:])
		return x.inWord(before) != x.inWord(after) == (assertion == syntax.EmptyWordBoundary)
	}
	return true
}

func (x *machine) inWord(r rune) bool {
	if r < utf8.RuneSelf {
		return wordBytes.has(byte(r))
	}
	x.work += 16
	return x.dialect != XLang && r != utf8.RuneError && isWord(r)
}
