package sandboxtest

import (
	"encoding/binary"
	"hash/crc32"
	"io"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/xlc-vm/xlc/base"
	"github.com/xlc-vm/xlc/bytecode"
)

var record = base.JSON(`{"n": 3, "name": "ab", "rows": [{"n": 1, "k": "a"}, {"n": 4.5, "k": null}], "empty": []}`)

// rig runs arbitrary programs under small limits, in bases that withhold their probes.
type rig struct {
	probes
	bases []*base.Base
}

func newRig(tb testing.TB) *rig {
	r := new(rig)
	for _, form := range forms {
		r.bases = append(r.bases, newBase(tb, slices.Concat(form.options, r.options(), []base.Option{
			base.Deny("probe"), base.Fuel(60_000), base.Memory(256 << 10), base.Depth(100), base.MaxOutput(4096),
			base.Bind("twice", func(f func(int64) (int64, error), n int64) (int64, error) {
				n, err := f(n)
				if err != nil {
					return 0, err
				}
				return f(n)
			}),
		})...))
	}
	return r
}

// run holds a program to what is promised of any: it ends cleanly, uses no probe, and changes neither itself nor a
// later run.
func (r *rig) run(t *testing.T, program *base.Program) {
	r.used = nil
	before := saved(t, program)
	require.NoError(t, program.Listing(io.Discard))
	var fuel [3]int64
	for i, input := range []any{nil, record, nil} {
		result, err := program.Run(t.Context(), input)
		requireClean(t, err)
		if fuel[i] = result.Usage().Fuel; err == nil && i < 2 {
			convert(t, result)
		}
	}
	require.Empty(t, r.used)
	require.Equal(t, fuel[0], fuel[2], "the fuel of a second run")
	require.True(t, slices.Equal(before, saved(t, program)), "a run changed its program")
}

func convert(t *testing.T, result base.Result) {
	_, err := result.Text()
	requireClean(t, err)
	_, err = result.JSON()
	requireClean(t, err)
	_, err = result.Value()
	requireClean(t, err)
}

// source compiles and runs any text, optimised and not, and in a session.
func (r *rig) source(t *testing.T, language base.Language, source string) {
	defer watch()()
	for _, b := range r.bases {
		program, err := b.CompileAs(language, "fuzz", source)
		requireClean(t, err)
		require.NotErrorAs(t, err, new(*base.BytecodeError), "the compiler's own program was refused")
		if err == nil {
			r.run(t, program)
		}
	}
	_, err := r.bases[0].Session(language).Eval(t.Context(), source)
	requireClean(t, err)
	require.Empty(t, r.used)
}

func fuzzSource(f *testing.F, language base.Language) {
	for _, c := range cases(f) {
		if of, _ := base.LanguageOf(c.name); of == language {
			f.Add(c.source)
		}
	}
	r := newRig(f)
	f.Fuzz(func(t *testing.T, source string) { r.source(t, language, source) })
}

func FuzzHyperlambda(f *testing.F) { fuzzSource(f, base.Hyperlambda) }

func FuzzXLang(f *testing.F) { fuzzSource(f, base.XLang) }

// headerSize is that of an .xlb file: the magic, the version, and the length and checksum of the body.
const headerSize = 16

func sealed(body []byte) []byte {
	file := []byte("\x89XLB")
	for _, n := range []uint32{bytecode.FormatVersion, uint32(len(body)), crc32.ChecksumIEEE(body)} {
		file = binary.LittleEndian.AppendUint32(file, n)
	}
	return append(file, body...)
}

// bodies returns the cases as bytecode, without headers. They have no source text, which mutations would be wasted on.
func (r *rig) bodies(tb testing.TB) (bodies [][]byte) {
	for _, c := range cases(tb) {
		for _, b := range r.bases {
			program, err := b.Compile(c.name, c.source)
			if err != nil {
				continue
			}
			portable := *program.Bytecode()
			portable.Name, portable.Source, portable.Notes = "", "", nil
			file, err := bytecode.Encode(&portable)
			require.NoError(tb, err)
			bodies = append(bodies, file[headerSize:])
		}
	}
	return bodies
}

// load runs a file, unless it is refused.
func (r *rig) load(t *testing.T, file []byte) (accepted bool) {
	defer func() {
		if portable, err := bytecode.Decode(file); t.Failed() && err == nil {
			_ = bytecode.Disassemble(t.Output(), portable)
		}
	}()
	program, err := r.bases[0].Load(file)
	requireClean(t, err)
	if err == nil {
		r.run(t, program)
	}
	return err == nil
}

// forged gives a body a right checksum and runs it. Each two bytes of edits then choose a change to the program, which
// is run too, and kept if the verifier accepts it. It returns how many were kept.
func (r *rig) forged(t *testing.T, body, edits []byte) (kept int) {
	defer watch()()
	file := sealed(body)
	if !r.load(t, file) {
		return 0
	}
	for edit := range slices.Chunk(edits[:min(len(edits), 32)], 2) {
		portable, err := bytecode.Decode(file)
		require.NoError(t, err)
		forge(portable, rand.New(rand.NewPCG(uint64(crc32.ChecksumIEEE(edit)), 1)))
		if changed, err := bytecode.Encode(portable); err == nil && r.load(t, changed) {
			file = changed
			kept++
		}
	}
	return kept
}

func FuzzBytecode(f *testing.F) {
	r := newRig(f)
	for i, body := range r.bodies(f) {
		if i%5 == 0 {
			f.Add(body, []byte{byte(i), 1, byte(i), 2})
		}
	}
	f.Fuzz(func(t *testing.T, body, edits []byte) { r.forged(t, body, edits) })
}

func TestForgedProgramsEndCleanly(t *testing.T) {
	r := newRig(t)
	bodies, count, kept := r.bodies(t), programs(500), 0
	for seed := range count {
		var key [32]byte
		binary.LittleEndian.PutUint64(key[:], seed)
		edits := make([]byte, 32)
		_, _ = rand.NewChaCha8(key).Read(edits)
		body := bodies[int(seed)*7%len(bodies)]
		if !t.Run("", func(t *testing.T) { kept += r.forged(t, body, edits) }) {
			t.Fatalf("for testdata/fuzz/FuzzBytecode:\ngo test fuzz v1\n[]byte(%q)\n[]byte(%q)", body, edits)
		}
	}
	assert.Greater(t, kept, int(count)*8, "most changes should pass the verifier")
}
