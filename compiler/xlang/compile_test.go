package xlang_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/xlc-vm/xlc/bytecode"
	"github.com/xlc-vm/xlc/compiler/xlang"
)

// What compiled code does is tested along with its runtime. These tests are about its shape.

func signatures(name string) *bytecode.Signature {
	if xlang.IsSpecialForm(name) || strings.Contains(" + - < = not eval Base.eval List.map Assoc.get ", " "+name+" ") {
		return &bytecode.Signature{Name: name, Max: bytecode.Many}
	}
	if name == "List.fold" || name == "List.filter" || name == "List.range" {
		return &bytecode.Signature{Name: name, Min: 2, Max: 3, Powers: bytecode.Loops}
	}
	return nil
}

func compile(t *testing.T, source string) *bytecode.Program {
	t.Helper()
	p, err := xlang.Compile("test.x", source, xlang.Options{Signatures: signatures, Optimize: true})
	require.NoError(t, err)
	return p
}

// outline lists the instructions of a function: the slot of a slot call, and otherwise the opcode. It leaves out those
// that only carry a capability.
func outline(p *bytecode.Program, function string) string {
	var words []string
	for _, f := range p.Functions {
		for _, instr := range f.Code {
			switch {
			case f.Name != function || instr.Op == bytecode.CallMove:
			case instr.Op == bytecode.CallSlot || instr.Op == bytecode.Intrinsic:
				words = append(words, p.Capabilities[instr.Cap-1].Name)
			default:
				words = append(words, instr.Op.String())
			}
		}
	}
	return strings.Join(words, " ")
}

func TestClosedCode(t *testing.T) {
	for source, want := range map[string]string{
		"(fn (_ n) (if (< n 2) n (+ (f (- n 1)) (f (- n 2)))))":          "< JUMPUNLESS RETURN - CALL - CALL + RETURN",
		"(fn (_ n s) (if (= n 0) s (f (- n 1) (+ s 2))))":                "= JUMPUNLESS RETURN - + = JUMPUNLESS JUMP",
		"(fn (_) (let go ((i 0)) (when (< i 9) (go (+ i 1)))))":          "MOVE < JUMPUNLESS + < JUMPIF JUMP RETURN",
		"(fn (_ a b) (if (and a (not b)) a b))":                          "JUMPUNLESS JUMPIF RETURN RETURN",
		"(fn (_ r) (and (Assoc get 'k r) (- (Assoc get 'k r))))":         "Assoc.get JUMPUNLESS - RETURN RETURN",
		"(fn (_ a) (+ a a a))":                                           "+ + RETURN",
		"(fn (_ a) (List map (fn (_) a) a))":                             "CLOSURE List.map RETURN",
		"(fn (_ a) (fn (_) (set! a 1)))":                                 "NEWCELL CLOSURE RETURN",
		"(fn (_ a) (def g (fn (_) (h))) (def h (fn (_) 1)) (+ (g) (h)))": "NEWCELL CLOSURE CLOSURE SETCELL CALL GETCELL CALL + RETURN",
	} {
		p := compile(t, "(def f "+source+")")
		assert.Equal(t, want, outline(p, "f"), source)
		assert.Empty(t, p.Globals)
		assert.False(t, p.Dynamic)
	}
}

func TestListMethodsBecomeLoops(t *testing.T) {
	p := compile(t, "(def add +) (List fold (fn (_ sum x) (add sum x)) 0 (List filter (fn (_ x) (< x 5)) (List range 0 9)))")
	assert.Len(t, p.Functions, 1)
	assert.Equal(t, "SLOTVALUE MOVE MOVE MOVE MOVE (below) JUMPUNLESS < JUMPUNLESS (collect) (plus) (below) JUMPIF "+
		"JUMPUNLESS NEXT + JUMP (release) RETURN", outline(p, "main"))
}

func TestAnOperativeOpensOnlyTheScopesThatMeetIt(t *testing.T) {
	p := compile(t, `(def twice (op (x) e (eval x e) (eval x e)))
(def near (fn (_ n) (twice n)))
(def far (fn (_ g n) (g (+ n 1))))`)
	assert.True(t, p.Dynamic)
	require.Len(t, p.Notes, 1)
	assert.Equal(t, bytecode.Fallback, p.Notes[0].Kind)
	assert.EqualValues(t, 2, p.Notes[0].Line)
	assert.True(t, strings.HasSuffix(outline(p, "near"), "(frame) (lookup) (operate) RETURN"), outline(p, "near"))
	assert.NotContains(t, outline(p, "far"), xlang.Lookup)
}

func TestEvalInAnotherBaseIsDynamicButOpensNothing(t *testing.T) {
	p := compile(t, "(def f (fn (_ b) (b eval 1)))")
	assert.True(t, p.Dynamic)
	assert.Empty(t, p.Globals)
}

func TestAWrongShapeIsNoted(t *testing.T) {
	p := compile(t, "1\n (def 1 2)")
	require.Len(t, p.Notes, 1)
	assert.Equal(t, bytecode.WrongShape, p.Notes[0].Kind)
	assert.Equal(t, "def: expected (def name value)", p.Notes[0].Message)
	assert.EqualValues(t, 2, p.Notes[0].Column)
}

func TestCapturesBeyondReasonAreRefused(t *testing.T) {
	var names strings.Builder
	for i := range 1000 {
		names.WriteString(" v" + string(rune('一'+i)))
	}
	source := "(fn (_" + names.String() + ")" + strings.Repeat("(fn ()", 900) + names.String() + strings.Repeat(")", 901)
	_, err := xlang.Compile("test.x", source, xlang.Options{Signatures: signatures, Optimize: true})
	assert.ErrorContains(t, err, "too many nested scopes")
}
