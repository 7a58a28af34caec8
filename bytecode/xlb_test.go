package bytecode

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/xlc-vm/xlc/bytecode/value"
)

func literal(k value.Kind, text string) value.Value {
	v, err := value.Parse(k, text)
	if err != nil {
		panic(err)
	}
	return v
}

func list(items ...value.Value) value.Value { return value.List(items, value.Nil) }

func scalars() []value.Value {
	return []value.Value{
		value.Nil, value.Absent(), value.Bool(true), value.Bool(false), value.Int(math.MinInt32), value.Long(math.MinInt64),
		value.Double(math.Copysign(0, -1)), value.Double(math.NaN()), value.Float(0.1), value.Char('é'), value.Time(-5),
		literal(value.KindSByte, "-128"), literal(value.KindByte, "255"), literal(value.KindShort, "-32768"),
		literal(value.KindUShort, "65535"), literal(value.KindUInt, "4294967295"),
		literal(value.KindULong, "18446744073709551615"), literal(value.KindDate, "9999-12-31T23:59:59.9999999Z"),
		literal(value.KindDate, "0001-01-01"), literal(value.KindDecimal, "-12.50"),
	}
}

// sample has something in every field, an instruction of every opcode and a constant of every kind.
func sample() *Program {
	tree := value.NewNode("", value.Nil)
	written := tree.Add(".arguments", value.Nil)
	written.SetShape(value.ShapeObject)
	written.SetOrigin(&value.Origin{Position: value.Position{Line: 3, Column: 1}, Block: 1})
	written.Add("price", value.String("decimal")).SetOrigin(&value.Origin{Position: value.Position{Line: 1, Column: 4}})
	tree.Add(".other", value.Reference(value.NewNode("far", value.Int(7))))
	p := &Program{
		Language: Hyperlambda, Name: "sample.hl", Source: "one\r\ntwo\n", Optimized: true, Dynamic: true,
		Capabilities: []Capability{{"a", Convention{Resolved, true, Named, "x y", SetsNodes}}, {Name: "b"}},
		Globals:      []string{"g"},
		Scopes:       []Scope{{0, []string{"a", "signal:f"}}, {Parent: 1}},
		Input:        Input{true, []Field{{"price", value.KindDecimal, true}}, true, written},
		Notes:        []Note{{WrongShape, "why", value.Position{Line: 2, Column: 9}}},
		Constants: append(scalars(), literal(value.KindDecimal, "79228162514264337593543.950335"),
			value.String(""), value.String("a\x00\xff"), value.Symbol("s"), value.Text(value.KindRegex, "a+"),
			value.Text(value.KindBytes, "\x01"), value.GUID([16]byte{1}), literal(value.KindPath, `@.a/*/"b/c"/{@.d}/[1,2]`),
			value.Match(tree.Freeze()), value.Cons(value.Long(1), value.Long(2)),
			value.OfVector(&value.Vector{Items: []value.Value{list(value.Symbol("s")), value.Nil}})),
	}
	f := Function{Name: "f", Scope: 2, Params: 1, Variadic: true, General: true, Registers: 70_000, Captures: 3}
	for op := range opCount {
		form, instr := op.Form(), Instr{Op: op, Position: value.Position{Line: int32(op % 3), Column: int32(op) * 9}}
		if form.Cap != Never {
			instr.Cap = 2
		}
		if form.Writes {
			instr.Dst = Operand(op)*100 - 1
		}
		if form.Target != NoTarget {
			instr.Target = int32(op)
		}
		for i := range form.MinArgs + 2*int(value.Bool(form.MaxArgs == Many).Int64()) {
			instr.Args = append(instr.Args, Constant(int(op)+i))
		}
		f.Code = append(f.Code, instr)
	}
	p.Functions = []Function{{Code: []Instr{{Op: Return, Args: []Operand{69_999}}}}, f}
	return p
}

func encoded(t testing.TB, p *Program) []byte {
	file, err := Encode(p)
	require.NoError(t, err)
	return file
}

func roundTrip(t *testing.T, p *Program) *Program {
	file := encoded(t, p)
	back, err := Decode(file)
	require.NoError(t, err)
	require.True(t, bytes.Equal(file, encoded(t, back)), "the decoded program has other bytes")
	return back
}

func refusal(t *testing.T, file []byte) string {
	_, err := Decode(file)
	var diagnostics Diagnostics
	require.ErrorAs(t, err, &diagnostics)
	require.Equal(t, Malformed, diagnostics[0].Kind)
	return err.Error()
}

func TestEveryFieldSurvives(t *testing.T) {
	want := sample()
	got := roundTrip(t, want)
	require.Len(t, got.Constants, len(want.Constants))
	for i, constant := range want.Constants {
		assert.Equal(t, constant.Kind(), got.Constants[i].Kind())
		assert.Equal(t, value.Format(constant), value.Format(got.Constants[i]))
		assert.Equal(t, want.operand(Constant(i)), got.operand(Constant(i)))
		if i < len(scalars()) {
			assert.True(t, value.Same(constant, got.Constants[i]), "constant %d", i)
		}
	}
	want.Constants, got.Constants, want.Input.Written, got.Input.Written = nil, nil, nil, nil
	assert.Equal(t, want, got)
}

func TestTreesSurvive(t *testing.T) {
	p := roundTrip(t, sample())
	written := p.Input.Written
	tree := written.Parent()
	assert.Contains(t, p.Constants, value.Match(tree))
	assert.Equal(t, &value.Origin{Position: value.Position{Line: 3, Column: 1}, Block: 1}, written.Origin())
	assert.Equal(t, value.ShapeObject, written.Shape())
	assert.Equal(t, value.Position{Line: 1, Column: 4}, written.First().Position())
	assert.Nil(t, tree.Origin())
	far := tree.Last().Value().Node()
	assert.Equal(t, "far", far.Name())
	assert.True(t, tree.Frozen() && written.First().Frozen() && far.Frozen())
	assert.Nil(t, tree.Parent())
}

func TestTheSameProgramGivesTheSameBytes(t *testing.T) {
	first := encoded(t, sample())
	assert.Equal(t, first, encoded(t, sample()))
}

func TestSharingIsKept(t *testing.T) {
	text := value.String(strings.Clone("text"))
	shared := list(text, value.String(strings.Clone("text")))
	for range 60 {
		shared = value.Cons(shared, shared)
	}
	p := &Program{Language: XLang, Constants: []value.Value{shared, text}}
	assert.Less(t, len(encoded(t, p)), 400)
	p = roundTrip(t, p)
	at := p.Constants[0]
	for range 60 {
		require.True(t, value.Same(at.Pair().First, at.Pair().Rest))
		at = at.Pair().First
	}
	assert.True(t, value.Same(at.Pair().First, p.Constants[1]))
	assert.False(t, value.Same(at.Pair().First, at.Pair().Rest.Pair().First), "x-lang tells equal strings apart")
}

func TestDeepData(t *testing.T) {
	const depth = 50_000
	long, nested := value.Nil, value.Nil
	root, references := value.NewNode("", value.Nil), value.NewNode("", value.Nil)
	chain := []*value.Node{root}
	for i := range depth {
		long, nested = value.Cons(value.Int(1), long), value.Cons(nested, value.Nil)
		chain = append(chain, chain[i].Add("", value.Nil))
	}
	for i := range depth {
		references.Add("", value.Reference(chain[depth-i]))
	}
	p := roundTrip(t, &Program{Constants: []value.Value{long, nested, value.Match(references)}})
	length := 0
	for at := p.Constants[0]; !at.IsNil(); at = at.Pair().Rest {
		length++
	}
	assert.Equal(t, depth, length)
	assert.True(t, p.Constants[2].Match().First().Value().Node().Frozen())
	for i := range p.Constants {
		assert.Less(t, len(p.operand(Constant(i))), 2*briefLength)
	}
}

func TestEncodeRefusesWhatItCannotSave(t *testing.T) {
	cyclic := &value.Vector{}
	cyclic.Items = []value.Value{value.OfVector(cyclic)}
	code := func(instr Instr) []Function { return []Function{{Code: []Instr{instr}}} }
	for cause, p := range map[string]*Program{
		"contains itself":  {Constants: cyclic.Items},
		"of type cell":     {Constants: []value.Value{value.OfCell(&value.Cell{})}},
		"read back":        {Constants: []value.Value{value.OfPath(&value.Path{})}},
		"is not an opcode": {Functions: code(Instr{Op: opCount})},
		"a MOVE does not":  {Functions: code(Instr{Op: Move})},
		"a CALL does not":  {Functions: code(Instr{Op: Call, Cap: 1, Args: []Operand{0}})},
	} {
		_, err := Encode(p)
		assert.ErrorContains(t, err, cause)
	}
}

func TestDamageIsNamed(t *testing.T) {
	file := encoded(t, sample())
	assert.Contains(t, refusal(t, nil), "not an .xlb")
	assert.Contains(t, refusal(t, []byte("return:int:5\n")), "not an .xlb")
	assert.Contains(t, refusal(t, append(bytes.Clone(file), '\n')), "damaged")
	later := bytes.Clone(file)
	binary.LittleEndian.PutUint32(later[len(magic):], FormatVersion+1)
	assert.Contains(t, refusal(t, later), "later version")
	for i := len(magic); i < len(file); i++ {
		assert.Contains(t, refusal(t, file[:i]), "cut short")
		flipped := bytes.Clone(file)
		flipped[i] ^= 1
		if message := refusal(t, flipped); i >= headerSize {
			assert.Contains(t, message, "checksum")
			assert.Contains(t, refusal(t, seal(file[headerSize:i])), "damaged at byte")
		}
	}
}

func TestImproperConstantsAreRefused(t *testing.T) {
	for _, v := range []value.Value{
		value.Scalar(value.KindBool, 2), value.Scalar(value.KindInt, 1<<31), value.Scalar(value.KindSByte, 128),
		value.Scalar(value.KindByte, 256), value.Scalar(value.KindShort, 1<<15), value.Scalar(value.KindUShort, 1<<16),
		value.Scalar(value.KindUInt, 1<<32), value.Char(-1), value.Char(0x110000), value.Scalar(value.KindAbsent, 1),
		value.Scalar(value.KindFloat, math.Float64bits(0.1)), value.Scalar(value.KindDate, 3<<62),
		value.Scalar(value.KindDate, uint64(value.MaxDateTicks)+1), value.Text(value.KindGUID, "short"),
	} {
		assert.Contains(t, refusal(t, encoded(t, &Program{Constants: []value.Value{v}})), v.Kind().String())
	}
}

// decodeForged gives a body a right checksum. Whatever is accepted must be showable, and stable once saved again.
func decodeForged(t *testing.T, body []byte) {
	p, err := Decode(seal(body))
	if err != nil {
		require.ErrorAs(t, err, new(Diagnostics))
		return
	}
	require.NoError(t, Disassemble(io.Discard, p))
	if _, err := Encode(p); err == nil {
		roundTrip(t, p)
	}
}

func TestForgedFiles(t *testing.T) {
	body, random := encoded(t, sample())[headerSize:], rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		forged := bytes.Clone(body)
		for range 1 + random.IntN(3) {
			forged[random.IntN(len(forged))] = byte(random.IntN(1 << random.IntN(9)))
		}
		decodeForged(t, forged)
	}
}

func TestAClaimedLengthAllocatesNothing(t *testing.T) {
	body := encoded(t, sample())[headerSize:]
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	for i := range body {
		_, _ = Decode(seal(append(binary.AppendVarint(bytes.Clone(body[:i]), math.MaxInt32), body[i+1:]...)))
	}
	runtime.ReadMemStats(&after)
	assert.Less(t, int(after.TotalAlloc-before.TotalAlloc)/len(body), 100*len(body))
}

func TestTheNumberOfItemsIsLimited(t *testing.T) {
	p := &Program{Globals: make([]string, MaxFileItems)}
	file := encoded(t, p)
	_, err := Decode(file)
	require.NoError(t, err)

	p.Scopes = make([]Scope, 1)
	_, err = Encode(p)
	require.ErrorContains(t, err, "more items than the limit")
	// The last number of the body is that of the functions.
	forged := append(binary.AppendVarint(bytes.Clone(file[headerSize:len(file)-1]), 1), 0)
	assert.Contains(t, refusal(t, seal(forged)), "more items than the limit")
}

func FuzzDecode(f *testing.F) {
	f.Add(encoded(f, sample())[headerSize:])
	f.Add(encoded(f, &Program{})[headerSize:])
	f.Fuzz(decodeForged)
}

func TestDecodeAllocatesLittle(t *testing.T) {
	p := &Program{Functions: make([]Function, 1)}
	for i := range 1000 {
		p.Constants = append(p.Constants, value.String(fmt.Sprint(i)))
		p.Functions[0].Code = append(p.Functions[0].Code, Instr{Op: Move, Args: []Operand{Constant(i)}})
	}
	file := encoded(t, p)
	assert.Less(t, testing.AllocsPerRun(3, func() { _, _ = Decode(file) }), 15.0)
}
