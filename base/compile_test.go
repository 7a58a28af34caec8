package base_test

import (
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/xlc-vm/xlc/base"
)

// The compilers reuse their memory, after failures too.
func TestOneCompilationLeavesNoTraceInAnother(t *testing.T) {
	sources := map[string]string{
		"passes.hl":  ".n:int:0\nwhile\n   lt:x:@.n\n      .:int:3\n   .lambda\n      math.increment:x:@.n\nreturn:x:@.n",
		"general.hl": ".code\n   return:1\neval:x:@.code",
		"long.hl":    strings.Repeat("math.add:x:@.arguments/*/a\n   .:int:1\n", 100),
		"closures.x": `(def add (fn (_ a) (fn (_ b) (+ a b)))) (list ((add 1) 2) '(a #(1) "text"))`,
		"passes.x":   `(def f (fn (_) (+ 1 2))) (set! + -) (f)`,
		"long.x":     strings.Repeat("(list 'a (+ 1 2.5)) ", 100),
		"rule.hl":    rules["rule.hl"],
		"rule.x":     rules["rule.x"],
	}
	b := usual(t)
	programs, saved := map[string]*base.Program{}, map[string][]byte{}
	for name, source := range sources {
		programs[name] = must(b.Compile(name, source))
		saved[name] = must(programs[name].Bytes())
	}
	var group sync.WaitGroup
	for range 8 {
		group.Go(func() {
			for name, source := range sources {
				_, err := b.Compile(name, source+"\n(no-such-slot")
				assert.NotEmpty(t, base.Diagnostics(err), name)
				assert.Equal(t, saved[name], must(must(b.Compile(name, source)).Bytes()), name)
			}
		})
	}
	group.Wait()
	for name, program := range programs {
		assert.Equal(t, saved[name], must(program.Bytes()), name)
	}
}

func TestARefusalShowsItsLineWhateverEndsIt(t *testing.T) {
	for _, end := range []string{"\n", "\r\n", "\r"} {
		_, err := usual(t).Compile("ends.hl", strings.Join([]string{"\uFEFF.a:1", "", "nope:1", ".b:2"}, end))
		assert.Equal(t, base.Position{File: "ends.hl", Line: 3, Column: 1, Text: "nope:1"}, base.Diagnostics(err)[0].Position)
	}
}
