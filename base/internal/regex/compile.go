package regex

import (
	"regexp/syntax"
	"unicode/utf8"
)

type opcode uint8

const (
	opFail    opcode = iota
	opMatch          // the match ends here
	opOne            // pass one character of class
	opFork           // go to next, and if that fails to arg
	opSave           // note the position as bound number arg
	opAssert         // go on where the syntax.EmptyOp in arg holds, and so always if that is zero
	opLastEnd        // go on at the end of the text, or before a final LF
)

type instr struct {
	op        opcode
	next, arg int32
	// fork numbers the forks.
	fork  int32
	class *class
}

func compile(pattern string, dialect Dialect) (*Regex, error) {
	p := parser{pattern: pattern, rest: pattern, xlang: dialect == XLang, literals: map[rune]rune{}}
	if dialect == DotNetMultiline {
		p.flags = multiline
	}
	tree := p.alternatives()
	if p.rest != "" {
		p.fail("a ) closes nothing")
	}
	if p.err != nil {
		return nil, p.err
	}
	r := &Regex{dialect: dialect, groups: 1}
	r.numberGroups(p.captures)
	program, err := syntax.Compile(tree.Simplify())
	if err != nil {
		return nil, err
	}
	r.start, r.startsText = int32(program.Start), program.StartCond()&syntax.EmptyBeginText != 0
	r.code = make([]instr, len(program.Inst))
	for i, from := range program.Inst {
		to := instr{next: int32(from.Out), arg: int32(from.Arg)}
		switch from.Op {
		case syntax.InstFail:
		case syntax.InstMatch:
			to.op = opMatch
		case syntax.InstAlt, syntax.InstAltMatch:
			to.op, to.fork = opFork, int32(r.forks)
			r.forks++
		case syntax.InstCapture:
			to.op = opSave
		case syntax.InstEmptyWidth, syntax.InstNop:
			to.op = opAssert
		default:
			if to.op = opLastEnd; from.Rune[0] != endOfLastLine {
				to.op, to.class = opOne, p.classes[from.Rune[0]]
			}
		}
		r.code[i] = to
	}
	r.findFirst()
	return r, nil
}

// numberGroups gives the unnamed groups the first numbers, as .NET does. Groups of one name share a number.
func (r *Regex) numberGroups(captures []*syntax.Regexp) {
	for _, group := range captures {
		if group.Name == "" {
			group.Cap = r.groups
			r.groups++
		}
	}
	for _, group := range captures {
		if group.Name == "" {
			continue
		}
		if r.names == nil {
			r.names = map[string]int{}
		}
		if r.names[group.Name] == 0 {
			r.names[group.Name] = r.groups
			r.groups++
		}
		group.Cap = r.names[group.Name]
	}
}

func (r *Regex) findFirst() {
	seen := make([]bool, len(r.code))
	for pending := []int32{r.start}; len(pending) > 0; pending = pending[1:] {
		if seen[pending[0]] {
			continue
		}
		seen[pending[0]] = true
		switch in := &r.code[pending[0]]; in.op {
		case opFail:
		case opMatch:
			r.nullable = true
		case opOne:
			r.first.add(&in.class.bytes)
		case opFork:
			pending = append(pending, in.next, in.arg)
		default:
			pending = append(pending, in.next)
		}
	}
	if r.dialect != XLang {
		r.first.addRange(utf8.RuneSelf, 0xff)
	}
}
