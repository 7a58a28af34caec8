// Package docs_test keeps the README and the manual true. The word after a block's opening fence says how it is checked:
//
//	console  A shell session. Each "$ " line is run, and must print what follows it. A page's sessions share a folder,
//	         which starts with a copy of examples/pricing. "$ cat FILE" makes the file that it shows, if there is none.
//	x        A session of xlc repl. Each "> " line is typed.
//	go       An excerpt of example_test.go, or of the file that is named after the word.
//	sh       Commands that need the Go toolchain. Each must be a line of .ci/run, which runs them.
//	text     No example.
//
// With -update, the sessions are rewritten to show what they print now.
package docs_test

import (
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var update = flag.Bool("update", false, "rewrite the sessions in the pages")

var (
	fenced = regexp.MustCompile("(?ms)^```(\\w*) ?(.*?)\n(.*?)^```$")
	prompt = regexp.MustCompile(`(?m)^\$ `)
	typed  = regexp.MustCompile(`(?m)^> (.*\n)`)
)

func pages(t *testing.T) []string {
	manual, err := filepath.Glob("*.md")
	require.NoError(t, err)
	return append(manual, "../README.md")
}

func read(t *testing.T, path string) string {
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(text)
}

func TestExamples(t *testing.T) {
	bin := buildCommand(t)
	for _, page := range pages(t) {
		t.Run(filepath.Base(page), func(t *testing.T) {
			sh := shell{t: t, bin: bin, folder: t.TempDir()}
			require.NoError(t, os.CopyFS(filepath.Join(sh.folder, "examples/pricing"), os.DirFS("../examples/pricing")))
			text := read(t, page)
			fresh := fenced.ReplaceAllStringFunc(text, func(block string) string {
				parts := fenced.FindStringSubmatch(block)
				switch kind, file, body := parts[1], parts[2], parts[3]; kind {
				case "console":
					return "```console\n" + sh.replay(body) + "```"
				case "x":
					return "```x\n" + sh.replayREPL(body) + "```"
				case "go":
					if file == "" {
						file = "docs/example_test.go"
					}
					assertExcerpt(t, body, file)
				case "sh":
					// The benchmarks take too long to run on every change.
					if page != "performance.md" {
						for line := range strings.Lines(body) {
							assertExcerpt(t, line, ".ci/run")
						}
					}
				default:
					assert.Equal(t, "text", kind, "nothing checks this block:\n%s", block)
				}
				return block
			})
			if *update && fresh != text {
				require.NoError(t, os.WriteFile(page, []byte(fresh), 0o644))
				return
			}
			assert.Equal(t, text, fresh, "if the change is meant, run: go test ./docs -update")
		})
	}
}

// buildCommand returns the folder of a fresh xlc.
func buildCommand(t *testing.T) string {
	// Reading the folder tells the test cache that the outcome depends on it.
	_, err := os.ReadDir("../cmd/xlc")
	require.NoError(t, err)
	bin := t.TempDir()
	output, err := exec.CommandContext(t.Context(), "go", "build", "-o", bin, "../cmd/xlc").CombinedOutput()
	require.NoError(t, err, string(output))
	return bin
}

// assertExcerpt checks that a file of the repository has these lines, in a row, however they are spaced.
func assertExcerpt(t *testing.T, excerpt, file string) {
	squeeze := func(text string) string {
		squeezed := []string{""}
		for line := range strings.Lines(text) {
			squeezed = append(squeezed, strings.Join(strings.Fields(line), " "))
		}
		return strings.Join(squeezed, "\n") + "\n"
	}
	if !strings.Contains(squeeze(read(t, filepath.Join("..", file))), squeeze(excerpt)) {
		t.Errorf("%s does not have:\n%s", file, excerpt)
	}
}

// shell runs the sessions of one page.
type shell struct {
	t           *testing.T
	bin, folder string
	status      int
}

func (s *shell) run(line, input string) string {
	command := exec.CommandContext(s.t.Context(), "sh", "-c", fmt.Sprintf("(exit %d); %s", s.status, line))
	command.Dir, command.Stdin = s.folder, strings.NewReader(input)
	command.Env = append(os.Environ(), "PATH="+s.bin+string(os.PathListSeparator)+os.Getenv("PATH"))
	output, err := command.CombinedOutput()
	require.NotNil(s.t, command.ProcessState, "%s: %v", line, err)
	s.status = command.ProcessState.ExitCode()
	return string(output)
}

func (s *shell) replay(session string) (fresh string) {
	for _, exchange := range prompt.Split(session, -1)[1:] {
		line, shown, _ := strings.Cut(exchange, "\n")
		if name, shows := strings.CutPrefix(line, "cat "); shows {
			path := filepath.Join(s.folder, name)
			if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
				require.NoError(s.t, os.MkdirAll(filepath.Dir(path), 0o700))
				require.NoError(s.t, os.WriteFile(path, []byte(shown), 0o600))
			}
		}
		fresh += "$ " + line + "\n" + s.run(line, "")
	}
	return fresh
}

// replayREPL runs the session once more for each line, since piped echoes do not say which line they belong to.
func (s *shell) replayREPL(session string) (fresh string) {
	var input, before string
	for _, line := range typed.FindAllStringSubmatch(session, -1) {
		input += line[1]
		output := s.run("xlc repl", input)
		fresh, before = fresh+line[0]+strings.TrimPrefix(output, before), output
	}
	return fresh
}
