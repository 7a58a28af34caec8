package bytecode

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/xlc-vm/xlc/bytecode/value"
)

func TestDisassemble(t *testing.T) {
	first, second := value.Position{Line: 1, Column: 1}, value.Position{Line: 2, Column: 4}
	p := &Program{
		Name: "a.hl", Source: "\ufeffwhile\r\n   say:\x1b[2J\r\n", Optimized: true,
		Capabilities: []Capability{{Name: "while"}, {Name: "say"}},
		Constants:    []value.Value{value.String("hi\n"), literal(value.KindPath, "@.a/*")},
		Globals:      []string{"total"},
		Scopes:       []Scope{{0, []string{"say", "while"}}},
		Input:        Input{Fields: []Field{{"price", value.KindDecimal, false}}},
		Notes:        []Note{{Fallback, "it renames a node", second}},
		Functions: []Function{{Name: "main", Params: 1, Registers: 2, Code: []Instr{
			{Op: GetGlobal, Dst: 1, Position: first},
			{Op: CallSlot, Cap: 2, Dst: Discard, Args: []Operand{Constant(0), Constant(1), Constant(9)}, Position: second},
			{Op: Invoke, Cap: 7, Dst: 0, Target: 1, Position: second},
			{Op: Jump, Cap: 1, Position: first},
		}}, {Name: "body", Scope: 1, General: true, Code: []Instr{{Op: Return, Args: []Operand{0}}}}},
	}
	var out strings.Builder
	require.NoError(t, Disassemble(&out, p))
	assert.Equal(t, `a.hl: Hyperlambda, optimized

capabilities
    #1  while
    #2  say

scopes
     1  inside 0: say while

input
    r0  price, as decimal

notes
  2:4: it renames a node

function 0 main: params 1, registers 2
  ; 1: while
     0  GETGLOBAL      r1 = global total
  ; 2: say:\x1b[2J
     1  CALLSLOT       #2 say "hi\n", x:@.a/*, ?
     2  INVOKE         r0 = #7 ? -> function 1 body
  ; 1: while
     3  JUMP           #1 while -> 0

function 1 body: params 0, registers 0, scope 1, general form
     0  RETURN         r0
`, out.String())
}

func TestConstantsAreBrief(t *testing.T) {
	tree := value.NewNode("a", value.Int(1))
	tree.Add("b", value.Nil).Add("c", value.Double(1.5))
	tree.Add("self", value.Reference(tree))
	vector := value.OfVector(&value.Vector{Items: []value.Value{value.Nil, value.Bool(true)}})
	for want, v := range map[string]value.Value{
		"('k 1 . #(() true))":                                           value.List([]value.Value{value.Symbol("k"), value.Long(1)}, vector),
		`"` + strings.Repeat("é", 29) + "…":                             value.String(strings.Repeat("é", 1000)),
		"[a:1{b{c:double:1.5}, self:[a:1{b{c:double:1.5}, self:[a:1{b…": value.Match(tree),
	} {
		assert.Equal(t, want, (&Program{Language: XLang, Constants: []value.Value{v}}).operand(Constant(0)))
	}
}

func TestPrintable(t *testing.T) {
	assert.Equal(t, `a "é\" \x00\n\xff\u202e\u009b`, Printable("a\t\"é\\\" \x00\n\xff\u202e\u009b"))
}

func TestSourceLines(t *testing.T) {
	lines := SourceLines("\ufeffa\r\nb\rc\nd")
	assert.Equal(t, Lines{"a", "b", "c", "d"}, lines)
	assert.Empty(t, lines.At(0)+lines.At(5)+lines.At(-1))
}
