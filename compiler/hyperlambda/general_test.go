package hyperlambda_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/xlc-vm/xlc/bytecode"
	"github.com/xlc-vm/xlc/bytecode/value"
	"github.com/xlc-vm/xlc/capcheck"
	"github.com/xlc-vm/xlc/compiler/hyperlambda"
)

func signatures(name string) *bytecode.Signature {
	s := &bytecode.Signature{Name: name, Group: "pure"}
	switch name {
	case hyperlambda.RunSlot:
		s.Powers, s.Min, s.Max = bytecode.Inherent, 3, 3
	case "add":
		s.Powers, s.Subject, s.Runs, s.Max = bytecode.ChangesChildren, bytecode.MatchedNodes, true, bytecode.Many
	case "set-name", "remove-nodes":
		s.Powers, s.Subject, s.Runs, s.Max = bytecode.ChangesSiblings, bytecode.MatchedNodes, true, 1
	case "set-value":
		s.Subject, s.Runs, s.Max, s.Result = bytecode.MatchedValues, true, 1, bytecode.Updates
	case "unwrap":
		s.Powers = bytecode.ChangesChildren
	case "eval":
		s.Powers = bytecode.Builds
	case "if", "else", "for-each", "map", "try", "switch", "whitelist", "slots.create", "signal", "execute", "return",
		"reference", "set-x":
	default:
		return nil
	}
	return s
}

// compile takes source with | for a line end and > for a level.
func compile(t *testing.T, source string) *bytecode.Program {
	t.Helper()
	source = strings.NewReplacer("|", "\n", ">", "   ").Replace(source)
	program, err := hyperlambda.Compile("test.hl", source, hyperlambda.Options{Signatures: signatures})
	require.NoError(t, err)
	return program
}

// refused returns the slots that the verifier refuses.
func refused(t *testing.T, program *bytecode.Program) (slots []string) {
	t.Helper()
	if _, err := capcheck.Verify(program, signatures, capcheck.New([]string{"@pure"}, nil)); err != nil {
		var faults bytecode.Diagnostics
		require.ErrorAs(t, err, &faults)
		for _, fault := range faults {
			require.Equal(t, bytecode.Forbidden, fault.Kind, fault.Message)
			slots = append(slots, fault.Slot)
		}
	}
	return slots
}

func TestTheVerifierSeesAllCodeAndNoData(t *testing.T) {
	for source, want := range map[string]string{
		"a|if:bool:false|>b|>.lambda|>>data":                               "a b",
		"if|>a|>.lambda|>>b|else|>c":                                       "a b c",
		"try|>a|.catch|>b|.finally|>c|.catch|>data":                        "a b c",
		"switch:1|>case:1|>>a|>default|>>b":                                "a b",
		"slots.create:f|>a|signal:f|>data|return|>data":                    "a",
		"set-x:x:@.d|>a":                                                   "a",
		"add:x:@.d|>a|>.|>>data":                                           "a",
		".code|>data|eval:x:@.code|eval|>a":                                "a",
		"whitelist|>vocabulary|>>if|>.lambda|>>if:1|>>>return":             "return",
		"set-name:x:+|>.:return|placeholder|a":                             "a",
		"set-name:x:+/*|>.:return|if:1|>placeholder|a":                     "a",
		".d|>k|for-each:x:@.d/*|>set-name:x:@.dp/#|>a":                     "a",
		"for-each:x:../*|>set-name:x:@.dp/#|placeholder":                   "",
		"set-name:x:+/*/.lambda/0|whitelist|>vocabulary|>.lambda|>>return": "return",
		"add:x:+/*/vocabulary|whitelist|>vocabulary|>.lambda|>>return|>>a": "a",
	} {
		assert.Equal(t, want, strings.Join(refused(t, compile(t, source)), " "), source)
	}
}

func TestDynamicOnlyIfCodeMayChange(t *testing.T) {
	far := strings.Repeat(".other|", 100)
	for source, want := range map[string]bool{
		".d|add:x:@.d":                                             false,
		".d|" + far + "add:x:@.d":                                  false,
		".d|remove-nodes:x:@.d/*/*/k/=a/.":                         false,
		"add:x:+|return":                                           false,
		"add:x:../*/signal|if:1|signal:f":                          false,
		".d|>a|remove-nodes:x:@.d/*":                               false,
		".d|for-each:x:@.d/*|>set-name:x:@.dp/#":                   false,
		".d|for-each:x:@.d/*|>add:x:@.dp/#/.":                      false,
		".d|map:x:@.d/*|>return|set-name:x:-/*":                    false,
		"unwrap:x:../**|if:1":                                      false,
		"add:x:+/*/.lambda/0|whitelist|>vocabulary|>.lambda|>>.in": false,
		"add:x:+/*/vocabulary|whitelist|>vocabulary|>.lambda":      false,

		"eval:x:@.code":                           true,
		".d|remove-nodes:x:@.d/*/*/./.":           true,
		"add:x:+|if:1":                            true,
		"set-name:x:+|.off":                       true,
		"remove-nodes:x:+/0|if:1|>return":         true,
		"add:x:../**/.lambda|if|>.:1|>.lambda":    true,
		"unwrap:x:+|>apply-lists:true|if:x:@.d/*": true,
		"set-x:x:+|add:x:@.d":                     true,
		"reference:x:+/+|add:x:-/#|if:1":          true,
		"for-each:x:@.d/*|>add:x:./2|>if:1":       true,
		"slots.create:f|>add:x:../*/if|>if:1":     true,
		"slots.create:f|>add:x:@.arguments/0/#|execute:f|>node_reference:x:./+|if:1": true,
	} {
		assert.Equal(t, want, compile(t, source).Dynamic, source)
	}
}

func TestWrongShapesAreNoted(t *testing.T) {
	for source, want := range map[string]string{
		"else":                       "1: else must come directly after an if or else-if",
		"if:1|>if":                   "2: if needs a value, or exactly two children: a condition and .lambda",
		"set-value:x:@.a|>.|>.":      "1: set-value needs at most 1 child, and has 2",
		"add:a":                      "1: add needs an expression as its value, as in add:x:@.name",
		"switch:1|>cse:1":            `1: switch takes only case and default, not "cse"`,
		"set-value:x:+|>.:1|if":      "",
		"add:x:+|if|>.lambda":        "",
		"set-x:x:+|>.:x:@.d|add|.if": "",
	} {
		got := ""
		for _, note := range compile(t, source).Notes {
			got += fmt.Sprintf("%d: %s", note.Line, note.Message)
		}
		assert.Equal(t, want, got, source)
	}
}

func TestLargeProgramsStayPrecise(t *testing.T) {
	program := compile(t, ".d|"+strings.Repeat("add:x:@.d|", 30_000))
	assert.False(t, program.Dynamic)
	assert.Len(t, program.Functions[1].Code, 2*30_000+2)

	// These paths would take time without end to follow.
	assert.True(t, compile(t, strings.Repeat("if:1|>if:1|>>add:x:../**/../**/**/**/.d|", 3000)).Dynamic)
}

func TestCompileTree(t *testing.T) {
	options := hyperlambda.Options{Signatures: signatures}
	root := value.NewNode("", value.Nil)
	tip := root.Add("if", value.Bool(true))
	_, err := hyperlambda.CompileTree("tree", root, options)
	require.NoError(t, err)
	assert.False(t, root.Frozen())
	assert.Nil(t, root.Origin())

	for range 2 * bytecode.MaxNesting {
		tip = tip.Add("if", value.Bool(true))
	}
	_, err = hyperlambda.CompileTree("tree", root, options)
	require.ErrorContains(t, err, "nesting limit")

	_, err = hyperlambda.Compile("test.hl", hyperlambda.RunSlot, options)
	assert.ErrorContains(t, err, "unknown slot")
}
