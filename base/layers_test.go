package base_test

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const module = "github.com/xlc-vm/xlc"

func TestImportsFollowTheLayers(t *testing.T) {
	layers := map[string][]string{
		"bytecode": {"bytecode"},
		"capcheck": {"bytecode", "capcheck"},
		"compiler": {"bytecode", "compiler"},
		"vm":       {"bytecode", "capcheck", "vm"},
		"base":     {"bytecode", "capcheck", "compiler", "vm", "base"},
		"cmd":      {"bytecode", "base", "cmd"},
		"examples": {"base"},
	}
	for layer, allowed := range layers {
		require.NoError(t, filepath.WalkDir(filepath.Join("..", layer), func(file string, _ fs.DirEntry, err error) error {
			if err != nil || !strings.HasSuffix(file, ".go") || strings.HasSuffix(file, "_test.go") {
				return err
			}
			parsed, err := parser.ParseFile(token.NewFileSet(), file, nil, parser.ImportsOnly)
			require.NoError(t, err)
			for _, spec := range parsed.Imports {
				imported, _ := strconv.Unquote(spec.Path.Value)
				if ours, ok := strings.CutPrefix(imported, module+"/"); ok {
					top, _, _ := strings.Cut(ours, "/")
					assert.Contains(t, allowed, top, "%s imports %s", file, imported)
				}
			}
			return nil
		}))
	}
}

const outsideProgram = `package main

import (
	"context"
	"fmt"

	"github.com/xlc-vm/xlc/base"
)

func main() {
	b, _ := base.New(base.Allow("*"))
	result, _ := b.Eval(context.Background(), "answer.x", "(* 6 7)", nil)
	fmt.Println(result.Value())
}
`

func TestAnotherModuleRunsAScriptWithoutCommandLinePackages(t *testing.T) {
	if testing.Short() {
		t.Skip("it builds a program")
	}
	checkout, err := filepath.Abs("..")
	require.NoError(t, err)
	folder := t.TempDir()
	for _, name := range []string{"go.mod", "go.sum"} {
		content, err := os.ReadFile(filepath.Join(checkout, name))
		require.NoError(t, err)
		require.NoError(t, os.WriteFile(filepath.Join(folder, name), content, 0o600))
	}
	require.NoError(t, os.WriteFile(filepath.Join(folder, "main.go"), []byte(outsideProgram), 0o600))
	goCommand := func(args ...string) string {
		command := exec.CommandContext(t.Context(), "go", args...)
		command.Dir, command.Env = folder, append(os.Environ(), "GOWORK=off")
		var log strings.Builder
		command.Stderr = &log
		output, err := command.Output()
		require.NoError(t, err, log.String())
		return string(output)
	}
	goCommand("mod", "edit", "-module=outside", "-require="+module+"@v0.0.0", "-replace="+module+"="+checkout)
	assert.Equal(t, "42 <nil>\n", goCommand("run", "."))
	for dependency := range strings.FieldsSeq(goCommand("list", "-deps", ".")) {
		assert.NotRegexp(t, `^flag$|cobra|pflag|x/term|readline|progressbar|testify|/xlc/cmd/`, dependency)
	}
}
