package hyper_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/xlc-vm/xlc/base"
)

func TestNothingThatLeavesAWhitelistLeadsAnywhere(t *testing.T) {
	check(t, []script{
		{name: "expression in a copied node", result: "a:inner\nb", source: ".v:outer\n.secret:outer" + sandbox("return-nodes", `
.v:inner
.list
   a:x:@.v
   b:x:@.secret
return-nodes:x:@.list/*`) + "return-nodes:x:-/*"},
		{name: "expression as the value beside nodes", result: ":inner", source: ".v:outer" + sandbox("return", `
.v:inner
return:x:@.v
   a`) + "return-value:x:-"},
		{name: "expression left by yield", result: "a", source: ".secret:outer" + sandbox("yield", `
.bait:x:@.secret
yield
   a:x:@.bait`) + "return-nodes:x:-/*"},
		{name: "expression behind a reference", result: "k", source: ".secret:outer" + sandbox("reference return", `
.d
   k:x:@.secret
reference:x:@.d
return:x:-`) + "return-nodes:x:-/#/*"},
		{name: "expression that was composed", result: ":bool:true", source: ".secret:outer" + sandbox("compose return", `
compose
   .:@.secret
return:x:-`) + "null:x:-\nreturn:x:-"},
		{name: "reference is a copy", result: ":.d", source: sandbox("reference return-value", `
.d
reference:x:@.d
return-value:x:-`) + "get-name:x:-/#/..\nreturn:x:-"},
		{name: "reference that contains itself", failure: "contains itself", source: sandbox("reference set-value return", `
.d
set-value:x:@.d
   reference:x:@.d
return:x:@.d`)},
		{name: "reference from an outer slot is a copy", result: ":int:1", source: `
slots.create:f
   .secret:outer
   .d
   reference:x:@.d
   return:x:-` + sandbox("signal:f get-count return", "signal:f\nget-count:x:-/#/../**\nreturn:x:-") + "return:x:-"},
		{name: "reference to an outer slot is a copy", result: ":before", source: `
slots.create:f
   set-value:x:@.arguments/*/node_reference/#
      .:after` + sandbox("signal:f execute return", `
.v:before
execute:f
   node_reference:x:@.v
return:x:@.v`) + "return:x:-"},
		{name: "after a failed call", result: ":int:0", source: `
slots.create:f
   .secret:outer
   throw:no` + sandbox("signal:f try reference set-value get-count return", `
.held
set-value:x:@.held
   reference:x:../*/try/*/signal/0
try
   signal:f
      a
.catch
get-count:x:@.held/#/../**/.secret
return:x:-`) + "return:x:-"},
		{name: "several matches", failure: "several", source: sandbox("return", ".d\n   a\n   b\nreturn\n   all:x:@.d/*")},
	})
}

func TestNodesKeepTheVocabularyThatTheyLeft(t *testing.T) {
	code := "return\n   .code\n      if:bool:true\n         guid.new\n      return:ran"
	check(t, []script{
		{name: "eval", failure: "guid.new", source: sandbox("return if", code) + "eval:x:-/*"},
		{name: "invoke", failure: "guid.new", source: sandbox("return if", code) + "invoke:x:-/*"},
		{name: "what both allow", result: ":ran", source: sandbox("return if guid.new", code) + "eval:x:-/*"},
		{name: "added to other code", failure: "guid.new", source: sandbox("return", "return\n   guid.new") + `
add:x:+
   get-nodes:x:@whitelist/*
if:bool:true
   get-value:own`},
		{name: "beside other code", result: ":int:2", source: sandbox("return get-value", "return\n   get-value:int:1") + `
insert-before:x:+/0
   get-nodes:x:@whitelist/*
if:bool:true
   math.add:x:-
      .:int:1
   return:x:-`},
		{name: "renamed", failure: "guid.new", source: sandbox("return", "return\n   .data") + `
set-name:x:-/*
   .:guid.new
eval:x:@whitelist`},
		{name: "through a second whitelist", failure: "guid.new", source: sandbox("return", "return\n   guid.new") + `
add:x:+/*/.lambda/*/.in
   get-nodes:x:@whitelist/*` + sandbox("return-nodes guid.new", ".in\nreturn-nodes:x:@.in/*") + "eval:x:-"},
		{name: "cannot replace a slot", result: ":outer", source: "slots.create:f\n   return:outer" +
			sandbox("return slots.create", "return\n   slots.create:f\n      return:inner") + "eval:x:-\nsignal:f\nreturn:x:-"},
		{name: "cannot call an unlisted slot", failure: "signal:f", source: "slots.create:f" +
			sandbox("return signal:g", "return\n   signal:f") + "eval:x:-"},
	})
}

func TestAWhitelistSharesNoState(t *testing.T) {
	outer := "slots.create:f\n   return:outer"
	check(t, []script{
		{name: "cannot delete a slot", result: ":outer",
			source: outer + sandbox("slots.delete signal:f", "slots.delete:f") + "signal:f\nreturn:x:-"},
		{name: "cannot see an unlisted slot", result: ":bool:false",
			source: outer + sandbox("slots.exists return", "slots.exists:f\nreturn:x:-") + "return:x:-"},
		{name: "cannot read a listed slot", failure: "defined here", source: outer + sandbox("slots.get signal:f", "slots.get:f")},
		{name: "an outer slot calls outer slots", result: ":outer", source: outer + "\nslots.create:g\n   signal:f\n   return:x:-" +
			sandbox("slots.create signal:g return", "slots.create:f\n   return:inner\nsignal:g\nreturn:x:-") + "return:x:-"},
		{name: "an outer slot sees outer contexts", result: ":outer", source: `
slots.create:who
   get-context:user
   return:x:-
context:user
   value:outer
   .lambda
` + indent(2, sandbox("context signal:who return", `
context:user
   value:inner
   .lambda
      signal:who
      return:x:-`)+"return:x:-")},
		{name: "no outer builder", failure: "inside a strings.builder",
			source: "strings.builder\n" + indent(1, sandbox("strings.builder.append", "strings.builder.append:a"))},
		{name: "a built inner vocabulary cannot widen", failure: "guid.new",
			source: built("whitelist", "whitelist\n   vocabulary\n      guid.new\n   .lambda\n      guid.new")},
		{name: "an inner entry cannot lend more", failure: "signal:f",
			source: outer + sandbox("whitelist signal:g", sandbox("signal:f", "signal:f"))},
	})
}

func TestVocabularyEntries(t *testing.T) {
	check(t, []script{
		{name: "added at run time", result: ":in",
			source: "add:x:+/*/vocabulary\n   .\n      return" + sandbox("if", "return:in") + "return:x:-"},
		{name: "removed at run time", failure: `"guid.new"`,
			source: "remove-nodes:x:+/*/vocabulary/*/guid.new" + sandbox("throw guid.new", "throw:started\nguid.new")},
		{name: "a pin that cannot be honoured", failure: "cannot be pinned", source: sandbox("math.add:1", "")},
		{name: "a computed pin", result: ":f", source: "slots.create:f\n   return:f\n.name:f" +
			sandbox("signal:x:@.name return", "signal:f\nreturn:x:-") + "return:x:-"},
		{name: "a name with a colon is no pin", failure: "guid.new", source: built(`"guid.new:x"`, "guid.new")},
		{name: "no groups or prefixes", failure: "math.add", source: built("@pure math.*", "math.add:int:1")},
	})
}

func TestBuiltCodeIsRefusedBeforeItStarts(t *testing.T) {
	check(t, []script{
		{name: "nested and dead", failure: "guid.new", source: built("throw if", "throw:started\nif:bool:false\n   guid.new")},
		{name: "in a handler", failure: "guid.new", source: built("throw try", "throw:started\ntry\n.catch\n   guid.new")},
		{name: "unknown", failure: "nonsense", source: built("throw", "throw:started\nnonsense")},
		{name: "part of the language", failure: "%run", source: built("throw %run", "throw:started\n%run")},
		{name: "built by built code", failure: "nonsense", source: built("add if throw",
			"add:x:+\n   .\n      throw:started\n      nonsense\nif:bool:true")},
		{name: "data is not code", result: ":fine", source: built("return", ".data\n   guid.new\nreturn:fine") + "return:x:-"},
		{name: "a placeholder", result: ":int:3", source: built("set-name math.add return",
			"set-name:x:+\n   .:math.add\nop:int:1\n   .:int:2\nreturn:x:-") + "return:x:-"},
		{name: "a placeholder for an unlisted slot", failure: "guid.new", source: built("set-name", "set-name:x:+\n   .:guid.new\nop")},
		{name: "a placeholder that stays", failure: `"op"`, source: "if:bool:false\n   set-name:x:./+\n      .:return\nop"},
	})
}

func TestHostFunctionsAsDynamicSlots(t *testing.T) {
	minus := base.Bind("minus", func(a, b int) int { return a - b })
	call := ".a:int:5\nsignal:minus\n   first:x:@.a\n   second:int:3\nreturn:x:-"
	check(t, []script{
		{name: "by position", result: ":long:2", source: call},
		{name: "lent", result: ":long:2", source: sandbox("signal:minus return", call) + "return:x:-"},
		{name: "listed only as a statement", failure: "signal:minus", source: sandbox("minus signal return", call)},
		{name: "too few arguments", failure: "minus", source: "signal:minus\n   .:int:1"},
		{name: "built-in slots are not", failure: "no dynamic slot", source: "signal:guid.new"},
	}, minus)
	check(t, []script{
		{name: "denied", failure: "no dynamic slot", source: "strings.to-lower:MINUS\nsignal:x:-"},
	}, minus, base.Deny("minus"))
}

func TestASessionKeepsOnlyItsSlots(t *testing.T) {
	session := newBase(t, base.Static(), base.Fuel(100_000)).Session(base.Hyperlambda)
	_, err := session.Eval(t.Context(), "slots.create:f\n   if:bool:true\n      get-context:c\n      return:x:-\n   return:unbound")
	require.NoError(t, err)
	_, err = session.Eval(t.Context(), "semaphore:s\n   context:c\n      value:bound\n      .lambda\n"+
		indent(3, sandbox("while", "while:bool:true")))
	require.ErrorAs(t, err, new(*base.LimitError))

	got, err := textOf(session.Eval(t.Context(), "semaphore:s\n   signal:f\n   return:x:-"))
	require.NoError(t, err)
	assert.Equal(t, ":unbound", got)
}
