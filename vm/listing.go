package vm

import (
	"bufio"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/xlc-vm/xlc/bytecode/value"
)

// spellings shows each opcode. A, B, C and K are as in the list of opcodes; J is the target, N the number in jump,
// T what a test does, M its mask, and F the mask as a flag.
var spellings = [...]string{
	opStep: "step", opMove: "move A B", opLoad: "load A K", opAdd: "add A B C", opAddK: "add A B K",
	opSubtract: "subtract A B C", opSubtractK: "subtract A B K", opMultiply: "multiply A B C",
	opMultiplyK: "multiply A B K", opDivide: "divide A B C", opDivideK: "divide A B K", opModulo: "modulo A B C",
	opModuloK: "modulo A B K", opBits: "bits A B C", opCompare: "compare B M C T", opCompareK: "compare B M K T",
	opEqual: "equal B M C T", opEqualK: "equal B M K T", opSame: "same B M C T", opSameK: "same B M K T",
	opIsNil: "is-nil B M T", opIsPair: "is-pair B M T", opNot: "not B M T", opExists: "exists B M T",
	opFirst: "first A B", opRest: "rest A B", opCons: "cons A B C", opLookup: "lookup A B C", opLookupK: "lookup A B K", opItem: "item A B", opSlot: "slot A", opSlotK: "slot A",
	opIsText: "equal B M K T", opJumpPresent: "jump-present J",
	opElement: "element A B C", opSetElement: "set-element A B C",
	opRaise: "add A B N", opLower: "add A B N", opQuotient: "divide A B K", opRemainder: "modulo A B K",
	opPush: "push A B C", opAppend: "append A B C", opBuildInto: "build-into B K",
	opBuild: "build A K", opIsKind: "is-kind B M T", opJumpUnset: "jump-unset J", opWrite: "write B C", opNext: "next A B C J",
	opJump: "jump J", opJumpTruth: "jump-truth B F J",
	opJumpXTruth: "jump-truth B F J", opJumpIs: "jump-is B C F J", opJumpIsK: "jump-is B K F J",
	opJumpNoClosure: "jump-no-closure B J", opLoopNext: "loop-next A B J", opCaptured: "captured A N",
	opGetCell: "get-cell A B", opSetCell: "set-cell B C", opGetGlobal: "get-global A N", opSetGlobal: "set-global N B",
	opRead: "read A B", opReadChild: "read-child A B K", opSelectChild: "select-child A B K", opChildren: "children A B",
	opReturn: "return B", opReturnIfSet: "return-if-set B", opTailCall: "tail-call B", opCall: "call A B",
	opInvoke: "invoke A K",
}

// Listing writes the linked instructions, each with the portable instruction and the line that it came from.
func (p *Program) Listing(w io.Writer) error {
	out := bufio.NewWriter(w)
	for i := range p.Functions {
		f := &p.Functions[i]
		fmt.Fprintf(out, "function %d %q: %d registers, %d fuel\n", i, f.Portable.Name, f.window, f.cost)
		for at := range f.code[:len(f.code)-1] {
			site := f.site(&f.code[at])
			origin := strings.TrimSpace(site.Instr.Op.String() + " " + site.Slot())
			fmt.Fprintf(out, "%6d  %-40s ; line %d: %s\n", at, f.code[at].spell(at), site.Instr.Line, origin)
		}
	}
	return out.Flush()
}

func (in *instr) spell(at int) string {
	name := func(r register) string { return "r" + strconv.Itoa(int(r)/value.ValueSize) }
	target := "-> " + strconv.Itoa(at+int(in.jump/instrSize))
	fields := map[string]string{
		"A": name(in.a), "B": name(in.b), "C": name(in.c), "K": brief(in.k), "J": target, "T": target,
		"N": strconv.Itoa(int(in.jump + in.count)), "F": strconv.FormatBool(in.mask != 0),
		"M": [...]string{less: "<", equal: "=", less | equal: "<=", greater: ">", unequal: "!=", greater | equal: ">=", 7: ""}[in.mask&7],
	}
	if in.jump == 0 {
		fields["T"] = "into " + name(in.a)
	}
	op := in.op
	if op >= opLess && op <= opAtLeastK {
		op = opcode(in.count) + (op-opLess)%2
	}
	words := strings.Fields(spellings[op])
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
