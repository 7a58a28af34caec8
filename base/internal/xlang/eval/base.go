package eval

import (
	"github.com/xlc-vm/xlc/base/internal/xlang/object"
	"github.com/xlc-vm/xlc/bytecode"
	"github.com/xlc-vm/xlc/bytecode/value"
	"github.com/xlc-vm/xlc/capcheck"
	"github.com/xlc-vm/xlc/vm"
)

func baseClass() []vm.Slot {
	return []vm.Slot{
		slot("Base.make", 0, 0, "", "Makes a child base that has only the bare names.", makeBase(object.Bare)),
		slot("Base.make-tok", 0, 0, "", "Makes a base without names or types, for a tokenizer.", makeBase(object.Tokenizer)),
		having(bytecode.Builds, slot("Base.eval", 2, 2, "base form", "Evaluates a form in a base.", onBase("eval", baseEval))),
		slot("Base.bind", 3, 3, "base name x", "Binds a name in a base.", onBase("bind", bind)),
		slot("Base.raw", 1, 1, "base", "Gives the raw base of a Base instance.", onBase("raw", raw)),
		slot("Base.wrap", 1, 1, "base", "Makes a Base instance around a raw base.", onBase("wrap", wrapBase)),
		slot("Base.raw-of", 1, 1, "x", "Gives the raw base of a Base instance, and anything else as it is.", rawOf),
		slot("Base.base?", 1, 1, "x", "Tests for a Base instance.", isBase),
	}
}

// bareNames are all that a bare child has, if its maker has them too.
var bareNames = []string{
	"lit", "def", "set!", "fn", "op", "match", "guard", "error", "%seq",
	"apply", "eval", "eval!", "tail-eval", "wrap", "unwrap",
	"pair", "first", "rest", "eq?", "same?", "symbol->str",
	"+", "-", "*", "/", "%", "=", "<", "~", "&", "|", "^", "<<", ">>",
}

// bareVocabulary is that of the bare children of a maker.
type bareVocabulary struct{ maker, child *capcheck.Vocabulary }

func childVocabulary(t *vm.Thread, maker *object.Base, origin object.Origin) *capcheck.Vocabulary {
	if origin == object.Tokenizer {
		return new(capcheck.Vocabulary)
	} else if maker.Origin != object.Full {
		return maker.Vocabulary
	}
	known := &t.Host().Runtimes[bytecode.XLang].(*runtime).bare
	bare := known.Load()
	if bare == nil || bare.maker != maker.Vocabulary {
		bare = &bareVocabulary{maker.Vocabulary, maker.Vocabulary.Exactly(bareNames)}
		known.Store(bare)
	}
	return bare.child
}

func makeBase(origin object.Origin) vm.Func {
	return func(t *vm.Thread, _ []value.Value) (value.Value, error) {
		maker := object.Current(t)
		child, err := maker.Child(t, origin, childVocabulary(t, maker, origin))
		if err != nil {
			return value.Nil, err
		}
		return wrapBase(t, child, nil)
	}
}

func onBase(method string, run func(*vm.Thread, *object.Base, []value.Value) (value.Value, error)) vm.Func {
	return func(t *vm.Thread, args []value.Value) (value.Value, error) {
		if b := object.AsBase(args[0]); b != nil {
			return run(t, b, args[1:])
		}
		return value.Nil, object.Fail("type", "Base "+method+": not a base")
	}
}

func baseEval(t *vm.Thread, b *object.Base, args []value.Value) (value.Value, error) {
	return codeOf(b).root.evaluate(t, args[0])
}

func bind(t *vm.Thread, b *object.Base, args []value.Value) (value.Value, error) {
	if !args[0].IsSymbol() {
		return value.Nil, object.Fail("type", "Base bind: the name is not a symbol")
	}
	lent, err := lend(t, args[1], b)
	if err != nil {
		return value.Nil, err
	}
	return args[1], codeOf(b).root.define(t, args[0], lent)
}

func raw(_ *vm.Thread, b *object.Base, _ []value.Value) (value.Value, error) { return value.Of(b), nil }

func wrapBase(t *vm.Thread, b *object.Base, _ []value.Value) (value.Value, error) {
	return object.Made(t, &object.BaseInstance{Base: b})
}

func rawOf(_ *vm.Thread, args []value.Value) (value.Value, error) {
	if b := object.AsBase(args[0]); b != nil {
		return value.Of(b), nil
	}
	return args[0], nil
}

func isBase(_ *vm.Thread, args []value.Value) (value.Value, error) {
	_, ok := value.As[*object.BaseInstance](args[0])
	return value.Bool(ok), nil
}
