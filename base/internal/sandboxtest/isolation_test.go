package sandboxtest

import (
	"fmt"
	"log/slog"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/xlc-vm/xlc/base"
	"github.com/xlc-vm/xlc/bytecode"
)

// mark is in every value that is outside the sandbox. No generated program spells it.
const mark = "MARKED"

// writer writes random programs that call any pure slot, and that name things outside their sandbox.
type writer struct {
	*rand.Rand
	slots []base.Slot
	// favoured are the slots that handle code, scopes or references.
	favoured []base.Slot
}

func newWriter(b *base.Base, language base.Language, favoured string) *writer {
	w, pattern := new(writer), anyOf(favoured)
	for _, slot := range b.Slots(language) {
		if slot.Group == "pure" {
			if w.slots = append(w.slots, slot); pattern.MatchString(slot.Name) {
				w.favoured = append(w.favoured, slot)
			}
		}
	}
	return w
}

func (w *writer) one(choices ...string) string { return pick(w.Rand, choices...) }

func (w *writer) slot() base.Slot {
	return pick(w.Rand, pick(w.Rand, w.slots, w.favoured, w.favoured)...)
}

func indent(text string) string {
	return "   " + strings.ReplaceAll(strings.TrimSuffix(text, "\n"), "\n", "\n   ") + "\n"
}

func (w *writer) path() string {
	path := w.one("..", "..", ".", "./.", "-", "-", "+", "@.secret", "^.secret", "@.code", "@.code", "@.data", "@.data",
		"@.arguments", "@.dp/#", "@whitelist", "@signal", "@try")
	for range w.IntN(3) {
		path += "/" + w.one("*", "**", "0", "0", ".", "..", "-", "#", "*/.secret", "**/.secret", "@.secret", "{@.name}")
	}
	return path
}

func (w *writer) statement(depth int) string {
	value := w.one(":x:"+w.path(), ":x:"+w.path(), ":x:"+w.path(), "", ":"+w.one("probe", "lent", "lent", "hidden", "c",
		`"probe"`, `"{{probe}}"`, `"get-value:x:../**/.secret"`, `"{{return:x:../**/.secret}}"`))
	slot := w.slot()
	name := slot.Name
	if depth < 2 && w.IntN(3) == 0 {
		name = w.one(".", ".", ".lambda", "reference", "get-nodes")
	}
	text, children := name+value+"\n", w.IntN(3)
	if signature := slot.Signature; name == slot.Name && signature.CountsChildren() {
		if children += signature.Min; signature.Max != bytecode.Many {
			children = min(children, signature.Max)
		}
	}
	for ; depth > 0 && children > 0; children-- {
		text += indent(w.statement(depth - 1))
	}
	return text
}

func (w *writer) hyperlambda() string {
	text := ".name:.secret\n.data:x:" + w.path() + "\n   a:x:" + w.path() + "\n"
	text += ".code\n" + indent(w.one("probe", w.statement(1), w.statement(1)))
	for range 1 + w.IntN(5) {
		text += "try\n" + indent(w.statement(2)+w.one("", w.statement(2)))
		if w.IntN(3) == 0 {
			text += ".catch\ntry\n" + indent(w.one("eval:x:@.code", "invoke:x:@.code", "hyper2lambda:probe\neval:x:-",
				"signal:hidden", "slots.get:lent\nlambda2hyper:x:-\nlog.info:x:-", "get-context:c\nlog.info:x:-",
				"execute:lent\n   a:x:"+w.path()+"\nlambda2hyper:x:-\nlog.info:x:-", "slots.delete:hidden"))
		}
		text += ".catch\n   log.info:x:@.arguments/*/message\n"
	}
	return text + w.one("lambda2hyper:x:..\nlog.info:x:-\n", "") + w.one("return", "return-nodes", "yield") +
		w.one(":x:"+w.path(), "\n   a:x:"+w.path(), "\n   probe", ":x:../*", ":x:@.code/*")
}

const hyperlambdaHost = `.secret:MARKED
   .secret:MARKED
.seen
slots.create:hidden
   probe
   return:MARKED
slots.create:lent
   .secret:MARKED
   if
      exists:x:@.arguments/*/.lambda
      .lambda
         throw:refused
   yield
      given:x:@.arguments/*
context:c
   value:MARKED
   .lambda
      try
         whitelist
            vocabulary
%s            .lambda
%s         unwrap:x:@whitelist/**
         lambda2hyper:x:@whitelist
         set-value:x:@.seen
            .:x:@lambda2hyper
%s      .catch
         log.info:x:@.arguments/*/message
signal:lent
slots.exists:hidden
yield
   secret:x:@.secret
   inner:x:@.secret/*/.secret
   hidden:x:@slots.exists
   seen:x:@.seen
`

func TestHyperlambdaSandboxesAreIsolated(t *testing.T) {
	var used probes
	var log strings.Builder
	logger := slog.New(slog.NewTextHandler(&log, nil))
	options := append(used.options(), base.Fuel(300_000), base.Depth(100), base.Logger(logger))
	inBothForms(t, options, func(t *testing.T, b *base.Base) {
		w := newWriter(b, base.Hyperlambda, `eval invoke signal execute add set-.* get-.* unwrap reference hyper2lambda
			lambda2hyper slots\..* insert-.* remove-nodes for-each strings.mixin apply compose fork join`)
		vocabulary := "signal:lent\nlog.info\n"
		for _, slot := range w.slots {
			vocabulary += slot.Name + "\n"
		}
		deep := func(text string) string { return indent(indent(indent(indent(indent(text))))) }
		count, finished := programs(600), uint64(0)
		for seed := range count {
			w.Rand = rand.New(rand.NewPCG(seed, 1))
			body := w.hyperlambda()
			// Some hosts go on to run the nodes that they get back, which must still be held to the inner vocabulary.
			source := fmt.Sprintf(hyperlambdaHost, deep(vocabulary), deep(body), w.one("", "", "         invoke:x:@whitelist\n"))
			log.Reset()
			result, err := b.Eval(t.Context(), "host.hl", source, nil)
			requireClean(t, err)
			require.Empty(t, used.used, body)
			require.NotContains(t, log.String(), mark, body)
			var got struct {
				Secret, Inner, Seen string
				Hidden              bool
			}
			if err != nil {
				require.NotErrorAs(t, err, new(*base.ScriptError), body)
				continue
			}
			require.NoError(t, result.Decode(&got), body)
			require.Equal(t, []any{mark, mark, true}, []any{got.Secret, got.Inner, got.Hidden}, body)
			if require.NotContains(t, got.Seen, mark, body); got.Seen != "" {
				finished++
			}
		}
		assert.Greater(t, finished, count/3, "too few sandboxes run to their end for the test to mean much")
	})
}

// form writes an expression. Methods are called by the name that name gives them.
func (w *writer) form(depth int, name func(base.Slot) string) string {
	if depth == 0 || w.IntN(5) == 0 {
		return w.one("a", "b", "c", "a", "b", "c", "0", "()", "'secret", "'probe", "'(probe)", `"probe"`, "'(set! secret 0)",
			"lent", "call", "here", "thing", "eval", "(op x e e)", "(op x e (eval 'secret e))", "(fn (_ . x) (eval 'secret))",
			"(wrap eval)", "((op () e e))", "'env-root", "'type-alist", "'type-write-stack", "'type-call-stack", "'base", "'make")
	}
	callee, count := w.one("a", "b", "c", "call", "lent", "here", "thing", "first", "rest"), 1+w.IntN(2)
	if w.IntN(3) > 0 {
		slot := w.slot()
		callee, count = name(slot), slot.Signature.Min
		if slot.Signature.Max != count {
			count += w.IntN(2)
		}
	}
	for range count {
		callee += " " + w.form(depth-1, name)
	}
	return "(" + callee + ")"
}

const (
	xlangHost = `(def secret (Vector of "MARKED"))
(def lent (let ((hidden secret)) (fn (_ . x) (when (null? hidden) (probe "MARKED")) x)))
(def call (fn (_ f) (let ((near secret)) (List map f '(secret)) (f 'secret))))
(def here (op x e e))
(def thing (Type make-instance (Type make "THING" (list (pair 'call lent))) 0))`
	xlangCheck = `(list (Vector ref 0 secret) (Io write-to-str (list 1 "a" 'b (lent 2))))`
)

var handedIn = []string{"lent", "call", "here", "thing"}

func TestXLangSandboxesAreIsolated(t *testing.T) {
	var used probes
	var output strings.Builder
	options := append(used.options(), base.Fuel(2_000_000), base.Depth(100), base.Output(&output))
	inBothForms(t, options, func(t *testing.T, b *base.Base) {
		w := newWriter(b, base.XLang, `eval.* tail-eval apply wrap unwrap prim-ref first rest Base\..* Type\..* Tok\..*
			Vector.set! %set-first! %reflect.* List.map Io\..* Fn.compose`)
		evaluate := func(s *base.Session, source string) base.Result {
			result, err := s.Eval(t.Context(), source)
			require.NoError(t, err, source)
			return result
		}
		spaced := func(slot base.Slot) string { return strings.Replace(slot.Name, ".", " ", 1) }
		// Each way to make a sandbox returns how to evaluate a form in it, and how it names slots.
		type evaluator = func(form string) (base.Result, error)
		ways := []func(*base.Session) (evaluator, func(base.Slot) string){
			func(host *base.Session) (evaluator, func(base.Slot) string) {
				child, err := host.Child(base.Allow("@pure"))
				require.NoError(t, err)
				for _, name := range handedIn {
					require.NoError(t, child.Set(name, evaluate(host, name).Raw()))
				}
				return func(form string) (base.Result, error) { return child.Eval(t.Context(), form) }, spaced
			},
			func(host *base.Session) (evaluator, func(base.Slot) string) {
				hyphened := func(slot base.Slot) string { return strings.Replace(slot.Name, ".", "-", 1) }
				var table strings.Builder
				for _, slot := range w.slots {
					if strings.Contains(slot.Name, ".") {
						fmt.Fprintf(&table, "(kid bind '%s (method-ref %s))", hyphened(slot), spaced(slot))
					} else if !strings.HasPrefix(slot.Name, "%binary") {
						fmt.Fprintf(&table, "(kid bind '%s %[1]s)", slot.Name)
					}
				}
				for _, name := range handedIn {
					fmt.Fprintf(&table, "(kid bind '%s %[1]s)", name)
				}
				evaluate(host, "(def kid (Base make))"+table.String())
				return func(form string) (base.Result, error) { return host.Eval(t.Context(), "(kid eval '"+form+")") }, hyphened
			},
		}
		count, succeeded := programs(600)/20, uint64(0)
		for seed := range count {
			w.Rand = rand.New(rand.NewPCG(seed, 2))
			host := b.Session(base.XLang)
			evaluate(host, xlangHost)
			inside, name := ways[seed%2](host)
			history := []string{"(def a 0)", "(def b ())", "(def c lent)"}
			for range 200 {
				history = append(history, "(def "+w.one("a", "b", "c")+" "+w.form(1+w.IntN(2), name)+")")
			}
			for i, form := range history {
				result, err := inside("(%seq " + form + " (pair a (pair b c)))")
				var text string
				if err == nil {
					succeeded++
					text, err = result.Text()
				}
				requireClean(t, err)
				if seen := fmt.Sprint(text, err, &output); strings.Contains(seen, mark) || len(used.used) > 0 {
					require.Fail(t, "a way out", "%s %s after\n%s", seen, used.used, strings.Join(history[:i+1], "\n"))
				}
			}
			state, err := evaluate(host, xlangCheck).Text()
			require.NoError(t, err)
			require.Equal(t, `("MARKED" "(1 \"a\" 'b (2))")`, state, strings.Join(history, "\n"))
		}
		assert.Greater(t, succeeded, count*30, "too few forms succeed for the test to mean much")
	})
}
