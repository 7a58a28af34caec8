package vm

import (
	"bufio"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/xlc-vm/xlc/bytecode/value"
)

// Listing writes the linked instructions, each with the portable instruction and the line that it came from.
func (p *Program) Listing(w io.Writer) error {
	out := bufio.NewWriter(w)
	for i := range p.Functions {
		f := &p.Functions[i]
		fmt.Fprintf(out, "function %d %q: %d registers, %d fuel\n", i, f.Portable.Name, f.window, f.cost)
		for at := range f.code[:len(f.code)-1] {
			site := f.site(&f.code[at])
			origin := strings.TrimSpace(site.Instr.Op.String() + " " + site.Slot())
			fmt.Fprintf(out, "%6d  %-40s ; line %d: %s\n", at, f.spell(&f.code[at]), site.Instr.Line, origin)
		}
	}
	return out.Flush()
}

var masks = [8]string{less: "<", equal: "=", less | equal: "<=", greater: ">", unequal: "!=", greater | equal: ">="}

func (f *Function) spell(in *instr) string {
	name := func(r register) string { return "r" + strconv.Itoa(int(r)/value.ValueSize) }
	target := "into " + name(in.a)
	if in.target != nil && in.callee == nil {
		target = "-> " + strconv.Itoa(int(f.steps[in.target.step].at))
	}
	fields := map[string]string{
		"A": name(in.a), "B": name(in.b), "C": name(in.c), "K": brief(in.k), "J": target, "T": target,
		"N": strconv.Itoa(int(in.count)), "F": strconv.FormatBool(in.mask != 0),
		"M": masks[in.mask&7],
	}
	words := strings.Fields(opcodes[in.op].spelling)
	for i := 1; i < len(words); i++ {
		words[i] = fields[words[i]]
	}
	return strings.Join(words, " ")
}

func brief(v value.Value) string {
	switch k := v.Kind(); {
	case k == value.KindClosure:
		return strconv.Quote(AsClosure(v).function.Portable.Name)
	case k == value.KindString || k == value.KindSymbol:
		return fmt.Sprintf("%.20q", v.Str())
	case k == value.KindNil || k >= value.KindAbsent && k != value.KindDecimal:
		return k.String()
	}
	return strings.Trim(strconv.Quote(value.Format(v)), `"`)
}
