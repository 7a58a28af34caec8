package main

import (
	"context"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// outcome is what a command line did.
type outcome struct {
	status         status
	stdout, stderr string
}

var shellWord = regexp.MustCompile(`'[^']*'|\S+`)

// words splits a command line. Single quotes group words.
func words(line string) []string {
	args := shellWord.FindAllString(line, -1)
	for i, arg := range args {
		args[i] = strings.Trim(arg, "'")
	}
	return args
}

// xlc runs a command line in this process.
func xlc(line, stdin string) outcome {
	var stdout, stderr strings.Builder
	a := &app{stdin: strings.NewReader(stdin), stdout: &stdout, stderr: &stderr}
	code := a.execute(context.Background(), append([]string{}, words(line)...))
	return outcome{status(code), stdout.String(), stderr.String()}
}

// inFolder moves the test to a new folder that has those files.
func inFolder(t *testing.T, files map[string]string) {
	t.Chdir(t.TempDir())
	for name, content := range files {
		require.NoError(t, os.MkdirAll(filepath.Dir(name), 0o700))
		require.NoError(t, os.WriteFile(name, []byte(content), 0o600))
	}
}

func assertPrints(t *testing.T, line, stdout string) {
	t.Helper()
	assert.Equal(t, outcome{stdout: stdout}, xlc(line, ""), line)
}

func assertFails(t *testing.T, line string, want status, message string) {
	t.Helper()
	got := xlc(line, "")
	assert.Equal(t, want, got.status, line)
	assert.Contains(t, got.stderr, message, line)
	assert.Empty(t, got.stdout, line)
}

func TestBadUsage(t *testing.T) {
	inFolder(t, map[string]string{"a.hl": "return:int:1", "a.x": "1", "notes.txt": "", "text.xlb": "return:int:1"})
	require.Zero(t, xlc("build a.hl -o code.bin", "").status)
	require.NoError(t, os.Rename("code.bin", "code.hl"))
	for line, message := range map[string]string{
		"rnu a.hl":                                  "Did you mean this?",
		"run":                                       "name a script",
		"run a.hl a.x":                              `unexpected argument "a.x"`,
		"run a.hl --fule 5":                         "unknown flag: --fule; see 'xlc run --help'",
		"run missing.hl":                            "missing.hl",
		"run notes.txt":                             "must end in .hl, .x or .xlb",
		"run code.hl":                               "holds bytecode",
		"run -":                                     "needs --lang",
		"run - --lang lisp":                         "expected hl or x",
		"run - --lang x --input @-":                 "cannot both come from standard input",
		"run a.x --tree":                            "--tree needs Hyperlambda source",
		"run a.hl --input ''":                       "not empty",
		"run a.hl --input {":                        "bad input",
		"run a.hl --input order.json":               "--input @order.json",
		"run a.hl --input @order.json":              "cannot read the input",
		"run a.hl --input '{} {}'":                  "holds 2 records",
		"bench a.hl --input @orders.csv":            "only xlc batch reads a table",
		"batch a.hl a.x":                            "a.x is named like a script",
		"a.hl":                                      "xlc run a.hl",
		"run a.hl --fuel lots":                      "expected an amount",
		"run a.hl --timeout 5":                      "expected a time",
		"run a.hl --deny math.ad":                   `did you mean "math.add"?`,
		"run a.hl --config key":                     "KEY=VALUE",
		"run a.hl --vocabulary none.txt":            "cannot read the vocabulary",
		"run a.hl --allow-read . --allow-read more": "give it once",
		"build - --lang x":                          "name the file to write",
		"build a.hl -o a.hl":                        "named like a script",
		"build a.hl -o nowhere/a.xlb":               "cannot write nowhere/a.xlb",
		"bench a.hl --json --go":                    "none of the others",
		"slots no-such-slot":                        "no slot matches",
	} {
		assertFails(t, line, statusUsage, message)
	}
	assertFails(t, "run text.xlb", statusRefused, "text.xlb: not an .xlb file")
}

func TestParseAmount(t *testing.T) {
	for text, want := range map[string]int64{
		"0": 0, "5000": 5000, "1e9": 1e9, "10k": 1e4, "1.5G": 15e8, "64MB": 64e6, "64MiB": 64 << 20, "2 KiB": 2048, "7B": 7,
	} {
		got, err := parseAmount(text)
		require.NoError(t, err, text)
		assert.Equal(t, want, got, text)
	}
	for _, text := range []string{"", "-1", "NaN", "inf", "1e30", "5kk", "MiB"} {
		_, err := parseAmount(text)
		assert.Error(t, err, text)
	}
}

func TestHelpVersionAndCompletion(t *testing.T) {
	for _, cmd := range new(app).rootCommand().Commands() {
		assert.Contains(t, xlc(cmd.Name()+" --help", "").stdout, "Examples:\n  xlc "+cmd.Name())
	}
	assert.Contains(t, xlc("--version", "").stdout, "xlc version")
	assert.Contains(t, xlc("completion bash", "").stdout, "__start_xlc")
	assert.Contains(t, xlc("__complete run --allow if,math.a", "").stdout, "if,math.add\n")
}
