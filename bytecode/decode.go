package bytecode

import (
	"math"

	"github.com/xlc-vm/xlc/bytecode/value"
)

// Decode reads an .xlb file, which need not be trusted: it takes time and memory in proportion to the file's size,
// and the error is a Diagnostics. The program keeps no reference to data. It is well formed, but not yet verified.
func Decode(data []byte) (*Program, error) {
	body, err := unseal(data)
	if err != nil {
		return nil, err
	}
	d := &decoder{body: string(body)}
	p := &Program{
		Language: Language(d.below(int(XLang) + 1)), Name: d.text(), Source: d.text(), Optimized: d.flag(), Dynamic: d.flag(),
		Capabilities: readList(d, d.capability),
		Globals:      readList(d, d.text),
		Scopes:       readList(d, d.scope),
		Input:        Input{Whole: d.flag(), Changed: d.flag(), Fields: readList(d, d.field)},
		Notes:        readList(d, d.note),
	}
	d.data(p)
	d.code, d.operands = make([]Instr, d.items()), make([]Operand, d.count())
	p.Functions = readList(d, d.function)
	if d.at < len(d.body) || len(d.code) > 0 || len(d.operands) > 0 {
		d.fail("something is left over")
	}
	if d.err != nil {
		return nil, d.err
	}
	return p, nil
}

// decoder reads a body. After its first failure it is at the end, where every number is 0 and every list is empty.
type decoder struct {
	// body is also the storage of all the program's strings.
	body string
	at   int
	err  error
	// line is that of the last position read.
	line int32
	// listed is how many items have been announced.
	listed int
	// code and operands are the storage not yet given out.
	code     []Instr
	operands []Operand
	values   []value.Value
	nodes    []*value.Node
}

func (d *decoder) fail(cause string) {
	if d.err == nil {
		d.err = malformed("the .xlb file is damaged at byte %d: %s", headerSize+d.at, cause)
	}
	d.at = len(d.body)
}

// long reads what binary.AppendVarint wrote.
func (d *decoder) long() int64 {
	var n uint64
	for shift := uint(0); shift < 64 && d.at < len(d.body); shift += 7 {
		b := d.body[d.at]
		d.at++
		if n |= uint64(b&0x7f) << shift; b < 0x80 {
			return int64(n>>1) ^ -int64(n&1)
		}
	}
	d.fail("a number does not end")
	return 0
}

// number reads 32 bits. Most numbers are one byte.
func (d *decoder) number() int32 {
	if at := d.at; at < len(d.body) && d.body[at] < 0x80 {
		n := int32(d.body[at])
		d.at = at + 1
		return n>>1 ^ -(n & 1)
	}
	n := d.long()
	if n < math.MinInt32 || n > math.MaxInt32 {
		d.fail("a number is out of range")
		return 0
	}
	return int32(n)
}

// below reads a number from 0 to limit-1, or fails and returns 0.
func (d *decoder) below(limit int) int {
	n := int(d.number())
	if n < 0 || n >= limit {
		d.fail("a number is out of range")
		return 0
	}
	return n
}

// count reads the number of things that follow. Each takes at least a byte, which bounds what is allocated for them.
func (d *decoder) count() int {
	n := int(d.number())
	if n < 0 || n > len(d.body)-d.at {
		d.fail("a length goes beyond the end of the file")
		return 0
	}
	return n
}

// items is count for things that are held to MaxFileItems.
func (d *decoder) items() int {
	n := d.count()
	if d.listed += n; d.listed > MaxFileItems && d.err == nil {
		d.err, d.at = malformed("the .xlb file has more items than the limit of %d", MaxFileItems), len(d.body)
		return 0
	}
	return n
}

func (d *decoder) flag() bool { return d.below(2) == 1 }

func (d *decoder) small() uint8 { return uint8(d.below(math.MaxUint8 + 1)) }

func (d *decoder) text() string {
	length := d.count()
	d.at += length
	return d.body[d.at-length : d.at]
}

func (d *decoder) position() value.Position {
	d.line += d.number()
	return value.Position{Line: d.line, Column: d.number()}
}

func readList[T any](d *decoder, read func() T) []T {
	count := d.items()
	if count == 0 {
		return nil
	}
	items := make([]T, count)
	for i := 0; i < count && d.err == nil; i++ {
		items[i] = read()
	}
	return items
}

func (d *decoder) capability() Capability {
	return Capability{d.text(), Convention{Subject(d.small()), d.flag(), Children(d.small()), d.text(), Result(d.small())}}
}

func (d *decoder) scope() Scope { return Scope{d.number(), readList(d, d.text)} }

func (d *decoder) field() Field {
	return Field{d.text(), value.Kind(d.below(int(value.KindNode) + 1)), d.flag()}
}

func (d *decoder) note() Note { return Note{NoteKind(d.small()), d.text(), d.position()} }

func (d *decoder) function() Function {
	f := Function{
		Name: d.text(), Scope: d.number(), Params: d.number(), Variadic: d.flag(), General: d.flag(),
		Registers: d.number(), Captures: d.number(),
	}
	length := d.below(len(d.code) + 1)
	f.Code, d.code = d.code[:length:length], d.code[length:]
	for pc := 0; pc < len(f.Code) && d.err == nil; pc++ {
		d.instr(&f.Code[pc])
	}
	return f
}

func (d *decoder) instr(instr *Instr) {
	instr.Op = Op(d.below(int(opCount)))
	form := instr.Op.Form()
	if form.Cap != Never {
		instr.Cap = Cap(d.number())
	}
	if form.Writes {
		instr.Dst = Operand(d.number())
	}
	if form.Target != NoTarget {
		instr.Target = d.number()
	}
	count := form.MinArgs
	if count != form.MaxArgs {
		count = d.count()
	}
	if count > len(d.operands) || !Within(count, form.MinArgs, form.MaxArgs) {
		d.fail("an instruction has the wrong number of operands")
	} else if count > 0 {
		args := d.operands[:count:count]
		for i := range args {
			args[i] = Operand(d.number())
		}
		instr.Args, d.operands = args, d.operands[count:]
	}
	instr.Position = d.position()
}
