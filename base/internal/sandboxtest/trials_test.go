package sandboxtest

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/xlc-vm/xlc/base"
	"github.com/xlc-vm/xlc/base/internal/engine"
	"github.com/xlc-vm/xlc/bytecode"
	"github.com/xlc-vm/xlc/bytecode/value"
	"github.com/xlc-vm/xlc/compiler/hyperlambda/syntax"
	"github.com/xlc-vm/xlc/vm"
)

// trial is a call of a slot, whose arguments can be made at any size.
type trial struct {
	slot      *vm.Slot
	arguments []string
}

func (c trial) String() string { return fmt.Sprintf("%s %q", c.slot.Name, c.arguments) }

// laboratory calls the slots of one language directly, so that nothing else is measured.
type laboratory struct {
	testing.TB
	language base.Language
	base     *base.Base
	thread   *vm.Thread
	// made has the arguments so far, by source text.
	made map[string]value.Value
	// clock stands still, except in benchmarks.
	clock func() time.Duration
}

func newLaboratory(tb testing.TB, language base.Language, size int, limits ...base.Option) *laboratory {
	folder := tb.TempDir()
	for _, size := range []int{smallSize, size} {
		file := filepath.Join(folder, strconv.Itoa(size))
		require.NoError(tb, os.WriteFile(file+".hl", []byte(strings.Repeat(".a:1\n", size)), 0o600))
		for i := range min(size/20, 500) + 1 {
			require.NoError(tb, os.MkdirAll(filepath.Join(file, strconv.Itoa(i)), 0o700))
		}
	}
	b := newBase(tb, append(limits, base.Allow(base.DefaultVocabulary()...), base.AllowRead(folder),
		base.AllowWrite(tb.TempDir()), base.Config("a", "b"), base.MaxOutput(base.Unlimited))...)
	host := (*engine.Program)(compile(tb, b, "empty.x", "")).Host()
	return &laboratory{tb, language, b, vm.NewThread(host), map[string]value.Value{}, func() time.Duration { return 0 }}
}

// slots returns those that can be called on values, or as a statement. The tests of package effects cover the network.
func (l *laboratory) slots() (slots []*vm.Slot) {
	for _, listed := range l.base.Slots(l.language) {
		slot := l.thread.Host().Runtimes[l.language].Slot(listed.Name)
		if listed.Granted && slot.Name != "sleep" && (slot.Func != nil || slot.Statement != nil) {
			slots = append(slots, slot)
		}
	}
	return slots
}

// In the arguments, N is the size, and <text> stands for N copies of the text, in each of which # is its number.
var (
	texts = []string{
		"a", "<aaaaaaaa>", "<aB, é😀&+%41 >", "<        >", "<00000000>", `{"a":[<#.5,>1]}`, "<a#: b\n>", "<.a:int:#\n>",
		"a,b\n<#,x\n>", "<(a 1) >", "<{{.a}}>", "<a@b.c>", "https://a.b/<abcdefgh>", "{0}", "/N.hl", "/N/",
	}
	xlangValues = []string{
		"1", "N", `#\a`, "'a", "(fn (_ . x) #t)", "(fn (_ . x) #f)", "(fn (_ x . more) x)", "'(< #>)", "'(<(k# . #)>)",
		"'(<(k# #)>)", `'(<"#">)`, "(List repeat N #\\a)", "(List repeat N not)", "'(do< #>)",
		"(List repeat N (pair 'k0 not))", "(Vector make N 0)",
		`(Regex compile "a|[0, ]")`, `(Str ->sym (Str repeat (if (> 1000 N) N 1000) "aaaa"))`,
		"(Base make)", `(Type of "")`, "(Type of '(1))",
	}
	// xlangTypes has the arguments for a place to which its usage gives one of these types or names.
	xlangTypes = map[string][]string{
		"int": {"0", "1", "(- N 1)"}, "number": {"1", "0.5"}, "char": {`#\a`}, "string": texts,
		"base": {"(Base make)"}, "subject": texts, "value": texts,
		"regex": {`(Regex compile "a|[0, ]")`, `(Regex compile "(.)*(z|$)")`},
	}
	hyperlambdaTrees = []string{
		":int:1", ":int:N", "\n<   .:int:#\n>", "\n<   .k#:text\n>", "\n<   .\n      a:#\n      b:x\n>",
	}
	hyperlambdaChildren = []string{
		".\n<   .a:#\n>", "<.:int:1\n>", "<.k#:a\n>", ".lambda\n<   .a\n>", "return:bool:true", ".:bool:true",
		"vocabulary\n<   add\n>.lambda", "<case:#\n   .a\n>", "<fork\n>", "<.:bool:false\n>", "<.:bool:true\n>", ".:base64",
		"get-nodes:x:../0/*\nget-nodes:x:../0/*", "return\n   a",
	}
)

func sized(pattern string, size int) string {
	var out strings.Builder
	for pattern = strings.ReplaceAll(pattern, "N", strconv.Itoa(size)); pattern != ""; {
		before, rest, found := strings.Cut(pattern, "<")
		repeated, after, _ := strings.Cut(rest, ">")
		out.WriteString(before)
		for i := 0; found && i < size; i++ {
			out.WriteString(strings.ReplaceAll(repeated, "#", strconv.Itoa(i)))
		}
		pattern = after
	}
	return out.String()
}

const mostTrials = 400

// trials returns calls of a slot with every choice of arguments, or with a sample of them if there are too many.
func (l *laboratory) trials(slot *vm.Slot) (trials []trial) {
	var places [][]string
	least := 2
	if l.language == base.XLang {
		least = slot.Min
		most := slot.Max
		if most == bytecode.Many {
			most = least + 2
		}
		places = slices.Repeat([][]string{slices.Concat(texts, xlangValues)}, most)
		for i, word := range strings.Fields(slot.Usage) {
			if typed := xlangTypes[strings.Trim(word[strings.Index(word, ":")+1:], "[]…")]; typed != nil && i < most {
				places[i] = typed
			}
		}
	} else {
		children := slices.Concat(hyperlambdaChildren, texts, hyperlambdaTrees[:2])
		places = [][]string{{":x:../0", ":x:../0/*", ":a", ""}, slices.Concat(texts, hyperlambdaTrees), children, children}
	}
	random := rand.New(rand.NewPCG(1, 2))
	for count := least; count <= len(places); count++ {
		all := 1
		for _, choices := range places[:count] {
			all *= len(choices)
		}
		for i := range min(all, mostTrials) {
			if all > mostTrials {
				i = random.IntN(all)
			}
			c := trial{slot: slot}
			for _, choices := range places[:count] {
				c.arguments, i = append(c.arguments, choices[i%len(choices)]), i/len(choices)
			}
			trials = append(trials, c)
		}
	}
	random.Shuffle(len(trials), func(i, j int) { trials[i], trials[j] = trials[j], trials[i] })
	return trials
}

// prepare makes the arguments of a trial, and returns the call.
func (l *laboratory) prepare(c trial, size int) func() (value.Value, error) {
	t := l.thread
	if l.language == base.XLang {
		args := make([]value.Value, len(c.arguments))
		for i, pattern := range c.arguments {
			args[i] = l.argument(pattern, size)
		}
		return func() (value.Value, error) { return t.Finish(c.slot.Func(t, args)) }
	}
	copyOf := func(pattern string) *value.Node {
		holder := value.NewNode("", value.Nil)
		if v := l.argument(pattern, size); v.IsString() {
			holder.Add(".", v)
		} else {
			require.NoError(l, holder.AppendCopies(value.Unmetered(), value.ChildrenOf(v.Match())))
		}
		return holder
	}
	root := copyOf(c.arguments[1])
	statement := root.Add(c.slot.Name, copyOf(c.arguments[0]).First().Value())
	names := strings.Fields(c.slot.Names)
	for i, pattern := range c.arguments[2:] {
		if statement.Adopt(copyOf(pattern)); i < len(names) {
			statement.Last().SetName(names[i])
		}
	}
	return func() (value.Value, error) { return value.Match(root), c.slot.Statement(t, statement) }
}

func (l *laboratory) argument(pattern string, size int) value.Value {
	key := strconv.Itoa(size) + pattern
	v, ok := l.made[key]
	if ok {
		return v
	}
	switch source := sized(pattern, size); {
	case slices.Contains(texts, pattern):
		v = value.String(source)
	case l.language == base.XLang:
		program := (*engine.Program)(compile(l, l.base, "argument.x", source))
		require.NoError(l, l.thread.Run(l.Context(), func() (err error) {
			v, err = program.Evaluate(l.thread, nil)
			return err
		}))
	default:
		if source == "" || source[0] == ':' || source[0] == '\n' {
			source = "." + source
		}
		root, err := syntax.Parse(value.Unmetered(), source)
		require.NoError(l, err)
		v = value.Match(root)
	}
	l.made[key] = v
	return v
}
