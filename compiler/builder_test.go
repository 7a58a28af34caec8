package compiler_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/xlc-vm/xlc/bytecode"
	"github.com/xlc-vm/xlc/bytecode/value"
	"github.com/xlc-vm/xlc/compiler"
)

func newBuilder(language bytecode.Language) *compiler.Builder {
	return compiler.NewBuilder(&bytecode.Program{Language: language}, func(name string) *bytecode.Signature {
		if name == "known" {
			return &bytecode.Signature{Name: name, Subject: bytecode.Resolved}
		}
		return nil
	})
}

func TestTablesListEachEntryOnce(t *testing.T) {
	b := newBuilder(bytecode.Hyperlambda)
	for range 2 {
		for i := range 40 {
			assert.Equal(t, bytecode.Cap(i+1), b.Capability(fmt.Sprint(i)))
			assert.Equal(t, int32(i), b.Global(fmt.Sprint(i)))
			assert.Equal(t, bytecode.Constant(2*i), b.Constant(value.Long(int64(i))))
			assert.Equal(t, bytecode.Constant(2*i+1), b.Constant(value.String(fmt.Sprint("text ", i))))
		}
	}
	assert.Len(t, b.Program.Constants, 80)
	known := b.Capability("known")
	assert.Equal(t, bytecode.Resolved, b.Program.Capabilities[known-1].Convention.Subject)
}

func TestWhichConstantsAreShared(t *testing.T) {
	b, text := newBuilder(bytecode.XLang), func() string { return strings.Clone("text") }
	symbol, str := b.Constant(value.Symbol(text())), b.Constant(value.String(text()))
	assert.Equal(t, symbol, b.Constant(value.Symbol(text())))
	assert.NotEqual(t, str, b.Constant(value.String(text())))
	b = newBuilder(bytecode.Hyperlambda)
	assert.NotEqual(t, b.Constant(value.Symbol(text())), b.Constant(value.String(text())))
	assert.NotEqual(t, b.Constant(value.Int(1)), b.Constant(value.Long(1)))
	assert.NotEqual(t, b.Constant(value.NarrowDecimal(1, 0)), b.Constant(value.NarrowDecimal(10, 1)))
}

func TestLabelsMoveWithTheirCode(t *testing.T) {
	b := newBuilder(bytecode.Hyperlambda)
	f := b.Function("f", b.Scope(0, []string{"known"}))
	null, test := b.Constant(value.Nil), f.Label()
	f.Jump(bytecode.Jump, 0, test)
	from := f.Len()
	f.Place(test)
	f.At = value.Position{Line: 7, Column: 2}
	f.Do(bytecode.Return, 0, null)
	piece := f.Cut(from)
	f.At = value.Position{}
	f.Do(bytecode.CallSlot, 1)
	f.Paste(piece)
	f.Finish()
	assert.Equal(t, bytecode.Function{Name: "f", Scope: 1, Code: []bytecode.Instr{
		{Op: bytecode.Jump, Target: 2},
		{Op: bytecode.CallSlot, Cap: 1, Dst: bytecode.Discard},
		{Op: bytecode.Return, Args: []bytecode.Operand{null}, Position: value.Position{Line: 7, Column: 2}},
	}}, b.Program.Functions[0])
}
