package main

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const (
	addition = "math.add\n   .:int:2\n   .:int:3\nreturn:x:-\n"
	endless  = "while\n   .:bool:true\n   .lambda\n      .idle\n"
)

func TestRun(t *testing.T) {
	inFolder(t, map[string]string{
		"add.hl": addition, "saved.HL": "\ufeff" + strings.ReplaceAll(addition, "\n", "\r\n"), "rule": addition,
		"echo.hl": "return:x:@.arguments/*/price", "say.x": `(display "hi") (newline) (list 1 2)`,
		"order.json": "\ufeff{\"price\": 12}\r\n",
	})
	assertPrints(t, "run add.hl", ":int:5\n")
	assertPrints(t, "run saved.HL --json --no-optimize", "5\n")
	assertPrints(t, "run rule --lang hl --json", "5\n")
	assertPrints(t, "run echo.hl --json --input @order.json", "12\n")
	assertPrints(t, "run say.x", "hi\n")
	assertPrints(t, "run say.x --json", "hi\n[1,2]\n")
	assert.Equal(t, outcome{stdout: "42"}, xlc("run - --lang x", "(display (* 6 7))"))
	assert.Equal(t, outcome{stdout: "3\n"}, xlc("run echo.hl --json --input @-", `{"price":3}`))
}

func TestOutputSurvivesAFailure(t *testing.T) {
	got := xlc("run - --lang x", `(display "before") (error "\x1b[2Jboom")`)
	assert.Equal(t, statusFailed, got.status)
	assert.Equal(t, "before", got.stdout)
	assert.Contains(t, got.stderr, "boom")
	assert.NotContains(t, got.stderr, "\x1b")
}

func TestOnlyALikelyMisspellingIsNoted(t *testing.T) {
	inFolder(t, map[string]string{"rule.hl": "return\n   a:x:@.arguments/*/prise\n   b:x:@.arguments/*/cost"})
	assert.Contains(t, xlc(`run rule.hl --input '{"price":1}'`, "").stderr, `did you mean "price"?`)
	assert.Empty(t, xlc(`run rule.hl --input '{"weight":1}'`, "").stderr)
	assert.Empty(t, xlc(`run rule.hl --input '{"price":1,"prise":2}'`, "").stderr)
}

func TestAMisspellingOfADeclaredFieldIsNoted(t *testing.T) {
	inFolder(t, map[string]string{"rule.hl": ".arguments\n   price:int\n   prize:int\nreturn:x:@.arguments/*/prica"})
	notes := xlc(`run rule.hl --input '{"price":1}'`, "").stderr
	assert.Contains(t, notes, `"prica", which the input lacks`)
	assert.NotContains(t, notes, "prize")
}

func TestXLangSlipsGetAMend(t *testing.T) {
	for source, meant := range map[string]string{
		"(define a 1)": "def", "(car '(1))": "first", "(if true 1 2)": "#t",
		"(Asoc get 'a ())": "Assoc", "(Assoc gte 'a ())": "Assoc.get",
	} {
		assert.Contains(t, xlc("run - --lang x", source).stderr, `did you mean "`+meant+`"?`, source)
	}
}

func TestAFailureWithoutInputSaysThatNoneWasGiven(t *testing.T) {
	inFolder(t, map[string]string{"rule.x": "(* 2 (Assoc get 'price arguments))", "other.x": "(/ 1 0)"})
	assertFails(t, "run rule.x", statusFailed, `reads the field "price", and no --input was given`)
	assert.NotContains(t, xlc("run other.x", "").stderr, "--input")
}

func TestVocabularyFlags(t *testing.T) {
	inFolder(t, map[string]string{
		"add.hl": addition, "load.hl": "io.file.load:/a.txt\nreturn:x:-", "data/a.txt": "content",
		"config.hl": "config.get:unit\nreturn:x:-", "eval.hl": "hyper2lambda:.a\neval:x:-", "say.x": `(display 1)`,
		"words.txt": "\ufeff# sums\r\nmath.*\r\n\r\n return", "empty.txt": "",
	})
	for _, flags := range []string{"--only math.add,return", "--only math.* --allow return", "--vocabulary words.txt"} {
		assertPrints(t, "run add.hl --json "+flags, "5\n")
	}
	for _, flags := range []string{"--only return", "--only ''", "--vocabulary empty.txt", "--only return --trusted"} {
		assertFails(t, "run add.hl "+flags, statusRefused, "grant it with --allow math.add")
	}
	assertFails(t, "run add.hl --deny math.*", statusRefused, "--deny withholds it")
	assertFails(t, "run say.x --only @pure", statusRefused, "say.x:1:")
	assertFails(t, "run load.hl", statusRefused, "--allow-read DIR")
	assertPrints(t, "run load.hl --json --allow-read data", "\"content\"\n")
	assertPrints(t, "run config.hl --json --config unit=a=b,c", "\"a=b,c\"\n")
	assertFails(t, "run eval.hl --static", statusRefused, "at run time")
}

func TestLimitsHoldInEveryMode(t *testing.T) {
	inFolder(t, map[string]string{
		"loop.hl": endless, "deep.x": "((fn (self) (+ 1 (self))))", "grow.x": "((fn (self l) (self (pair 1 l))) ())",
		"say.x": `(display "0123456789")`,
	})
	for _, mode := range []string{"run", "run --tree", "run --no-optimize", "run --trusted", "bench"} {
		assertFails(t, mode+" loop.hl --fuel 10k", statusLimit, "raise the limit with --fuel")
	}
	assertFails(t, "run loop.hl --fuel none --timeout 10ms", statusLimit, "--timeout")
	assertFails(t, "run deep.x --depth 50", statusLimit, "--depth")
	assertFails(t, "run grow.x --memory 64KiB", statusLimit, "--memory")
	assertFails(t, "run say.x --max-output 5", statusLimit, "--max-output")
}

func TestBuild(t *testing.T) {
	inFolder(t, map[string]string{"add.hl": addition, "sub/add.hl": addition, "bad.hl": "nope", "host.hl": "discount:int:1"})
	assertPrints(t, "build add.hl", "")
	assertPrints(t, "run add.xlb --json", "5\n")
	assertFails(t, "run add.xlb --only return", statusRefused, "add.hl:1:1:")
	built, err := os.ReadFile("add.xlb")
	require.NoError(t, err)
	assertPrints(t, "build sub/add.hl -o -", string(built))
	assert.Equal(t, outcome{stdout: "5\n"}, xlc("run - --json", string(built)))

	assertFails(t, "build bad.hl -o add.xlb", statusRefused, "nope")
	assertPrints(t, "run add.xlb --json", "5\n")
	require.NoError(t, os.WriteFile("cut.xlb", built[:len(built)-1], 0o600))
	assertFails(t, "run cut.xlb", statusRefused, "cut short")

	assertPrints(t, "build host.hl --extern discount", "")
	assertFails(t, "run host.xlb", statusRefused, "discount")
}

func TestAFailedWriteLeavesTheOldFile(t *testing.T) {
	inFolder(t, map[string]string{"out": "old"})
	full := errors.New("the disk is full")
	require.ErrorIs(t, new(app).writeFile("out", func(w io.Writer) error {
		_, _ = io.WriteString(w, "half")
		return full
	}), full)
	content, err := os.ReadFile("out")
	require.NoError(t, err)
	assert.Equal(t, "old", string(content))
	files, err := filepath.Glob("*")
	require.NoError(t, err)
	assert.Equal(t, []string{"out"}, files)
}

func TestCheckReportsEveryFile(t *testing.T) {
	inFolder(t, map[string]string{"add.hl": addition, "indent.hl": "a\n  b", "load.hl": "io.file.load:/a", "else.hl": "else"})
	got := xlc("check --json indent.hl add.hl missing.hl load.hl else.hl", "")
	assert.Equal(t, statusRefused, got.status)
	assert.Empty(t, got.stderr)
	lines := strings.Split(got.stdout, "\n")
	require.Len(t, lines, 6)
	assert.Regexp(t, `"kind":"syntax",.*"line":2,`, lines[0])
	assert.JSONEq(t, `{"file":"add.hl","needs":["math.add","return"],"dynamic":false,"diagnostics":[]}`, lines[1])
	assert.Contains(t, lines[2], `"kind":"input"`)
	assert.Regexp(t, `"needs":\["io.file.load"\].*"kind":"capability"`, lines[3])
	assert.Contains(t, lines[4], `"kind":"shape"`)
	assert.Zero(t, xlc("check else.hl", "").status)
}
