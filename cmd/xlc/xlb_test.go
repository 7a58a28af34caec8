package main

import (
	"encoding/binary"
	"hash/crc32"
	"math/rand/v2"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/txtar"
)

// eachBuiltCase visits the language cases that build as whole programs, with their bytecode.
func eachBuiltCase(t *testing.T, visit func(name, lang, source, xlb string)) {
	archives, err := filepath.Glob("../../testdata/cases/*/*.txtar")
	require.NoError(t, err)
	built := 0
	for _, path := range archives {
		archive, err := txtar.ParseFile(path)
		require.NoError(t, err)
		for _, file := range archive.Files {
			if lang := strings.TrimPrefix(filepath.Ext(file.Name), "."); lang == "hl" || lang == "x" {
				got := xlc("build - -o - --lang "+lang, string(file.Data))
				require.Contains(t, []status{statusDone, statusRefused}, got.status, "%s: %s", file.Name, got.stderr)
				if got.status == statusDone {
					visit(path+"/"+file.Name, lang, string(file.Data), got.stdout)
					built++
				}
			}
		}
	}
	require.Greater(t, built, 500)
}

func TestBytecodeRunsAsItsSourceDoes(t *testing.T) {
	const run = "run - --json --fuel 200k --deny @clock,@random"
	logTime := regexp.MustCompile(`time=\S+`)
	eachBuiltCase(t, func(name, lang, source, xlb string) {
		want, got := xlc(run+" --lang "+lang, source), xlc(run, xlb)
		want.stderr, got.stderr = logTime.ReplaceAllString(want.stderr, ""), logTime.ReplaceAllString(got.stderr, "")
		assert.Equal(t, want, got, name)
	})
}

// A forged file with a right checksum is refused, or runs without harm.
func TestForgedBytecode(t *testing.T) {
	const header = 16
	random := rand.New(rand.NewPCG(3, 4))
	eachBuiltCase(t, func(name, _, source, xlb string) {
		forged, code := []byte(xlb), strings.Index(xlb, source)+len(source)
		for range 1 + random.IntN(2) {
			forged[code+random.IntN(len(forged)-code)] = byte(random.IntN(16))
		}
		binary.LittleEndian.PutUint32(forged[header-4:], crc32.ChecksumIEEE(forged[header:]))
		assert.NotContains(t, xlc("run - --json --fuel 50k --only @pure,@print", string(forged)).stderr, "internal error", name)
	})
}
