package main

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestReplEchoes(t *testing.T) {
	got := xlc("repl", "(def x\n  5) ; a comment\n\nnope\n(display x) 'a\n")
	assert.Equal(t, outcome{stdout: "5\n5\n'a\n", stderr: "*** ERROR: Unbound SYMBOL 'nope\n"}, got)
}

func TestReplGoesOnAfterALimit(t *testing.T) {
	got := xlc("repl --fuel 100k", "((fn (self) (self)))\n(+ 1 2)")
	assert.Equal(t, outcome{stdout: "3\n", stderr: "*** ERROR: the fuel limit of 100000 was reached\n"}, got)
}

func TestReplSharesItsInput(t *testing.T) {
	assert.Equal(t, outcome{stdout: "('not 'run)\n3\n"}, xlc("repl --allow @stdin", "(Io read) (not run) (+ 1 2)"))
}

func TestReplInHyperlambda(t *testing.T) {
	assert.Equal(t, outcome{stdout: "a:int:1\n"}, xlc("repl --lang hl", "return\n   a:int:1\n"))
}

func TestComplete(t *testing.T) {
	names := []string{"List.last", "List.length", "List.map", "let", "list", "math.abs", "math.add"}
	for typed, want := range map[string]string{
		"(l|":            "([let list]",
		`(f "é" li| 1)`:  `(f "é" [list] 1)`,
		"(Li|":           "([List]",
		"(f (List l|":    "(f (List [last length]",
		"(List map li|":  "(List map [list]",
		"   math.a|:x:-": "   [math.abs math.add]:x:-",
	} {
		before, after, _ := strings.Cut(typed, "|")
		head, completions, tail := complete(before+after, len([]rune(before)), slices.Clone(names))
		assert.Equal(t, want, head+"["+strings.Join(completions, " ")+"]"+tail)
	}
}
