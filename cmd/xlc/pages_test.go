package main

import (
	"context"
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/xlc-vm/xlc/base"
)

var update = flag.Bool("update", false, "rewrite the pages that the tests check")

func assertCurrent(t *testing.T, path, fresh string) {
	if *update {
		require.NoError(t, os.WriteFile(path, []byte(fresh), 0o644))
	}
	page, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.Equal(t, string(page), fresh, "if the change is meant, run: go generate ./cmd/xlc")
}

// TestPagesOfExamples replays the console blocks of each page, in one folder. "$ cat FILE" makes the file that it
// shows, and "$ echo $?" shows the last exit status.
func TestPagesOfExamples(t *testing.T) {
	pages, err := filepath.Glob("testdata/*.md")
	require.NoError(t, err)
	for _, page := range pages {
		t.Run(filepath.Base(page), func(t *testing.T) {
			path, err := filepath.Abs(page)
			require.NoError(t, err)
			text, err := os.ReadFile(path)
			require.NoError(t, err)
			inFolder(t, nil)
			assertCurrent(t, path, regexp.MustCompile("(?s)```console\n.*?```").ReplaceAllStringFunc(string(text),
				func(block string) string { return "```console\n" + replay(t, strings.TrimSuffix(block, "```")) + "```" }))
		})
	}
}

func replay(t *testing.T, block string) string {
	var out strings.Builder
	var last int
	for _, exchange := range regexp.MustCompile(`(?m)^\$ `).Split(block, -1)[1:] {
		line, shown, _ := strings.Cut(exchange, "\n")
		fmt.Fprintln(&out, "$", line)
		switch args := words(line); args[0] {
		case "cat":
			require.NoError(t, os.WriteFile(args[1], []byte(shown), 0o600))
			out.WriteString(shown)
		case "echo":
			fmt.Fprintln(&out, last)
		default:
			last = (&app{stdin: strings.NewReader(""), stdout: &out, stderr: &out}).execute(context.Background(), args[1:])
		}
	}
	return out.String()
}

const slotsPreface = "# Slots\n\n" +
	"Everything that a script can be granted. `xlc slots [PATTERN]` prints the same catalogue, and `go generate ./cmd/xlc`\n" +
	"writes this page from it. A vocabulary entry is a name, a prefix such as `math.*`, or a group: see\n" +
	"[the command](command.md#vocabulary).\n\n" +
	"A Hyperlambda signature shows the statement's value, then a semicolon and its children. An x-lang signature lists the\n" +
	"arguments, and a method such as `List.map` is called as `(List map …)`. Brackets mark what is optional.\n"

func TestPageOfSlots(t *testing.T) {
	b, err := base.New(base.Allow(base.DefaultVocabulary()...))
	require.NoError(t, err)
	page := []byte(slotsPreface)
	cell := strings.NewReplacer("|", `\|`).Replace
	prose := strings.NewReplacer("|", `\|`, "*", `\*`, "<", `\<`, "`", "\\`", `\`, `\\`, "_", `\_`).Replace
	for _, language := range languages {
		groups := map[string][]base.Slot{}
		for _, slot := range b.Slots(language) {
			assert.NotEmpty(t, slot.Help, slot.Name)
			groups[slot.Group] = append(groups[slot.Group], slot)
		}
		page = fmt.Appendf(page, "\n## %s\n", language)
		for _, group := range slices.Sorted(maps.Keys(groups)) {
			grant := "by default"
			if !groups[group][0].Granted {
				grant = "with `" + grantingFlag("@"+group, group) + "`"
			}
			page = fmt.Appendf(page, "\n### @%s\n\nThe command grants these %s.\n\n", group, grant)
			page = append(page, "| Slot | Signature | Does |\n|---|---|---|\n"...)
			for _, slot := range groups[group] {
				page = fmt.Appendf(page, "| `%s` | %s | %s |\n", cell(slot.Name), prose(signatureOf(language, slot)), prose(slot.Help))
			}
		}
	}
	assertCurrent(t, "../../docs/slots.md", string(page))
}
