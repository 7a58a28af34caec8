package base

import (
	"errors"

	"github.com/xlc-vm/xlc/base/internal/xlang/object"
	"github.com/xlc-vm/xlc/bytecode"
	"github.com/xlc-vm/xlc/bytecode/value"
	hyperlambdasyntax "github.com/xlc-vm/xlc/compiler/hyperlambda/syntax"
	"github.com/xlc-vm/xlc/vm"
)

var errNoCompiler = errors.New("this build has no compiler for the language")

type finder func(string) *vm.Slot

func (f finder) Slot(name string) *vm.Slot                                 { return f(name) }
func (finder) Caught(_ *vm.Thread, failure *vm.Error) (value.Value, error) { return value.Nil, failure }

func newRuntime(language Language, find func(string) *vm.Slot, all func() []*vm.Slot) vm.Runtime {
	return finder(find)
}

func (b *Base) compile(language Language, name, source string) (*bytecode.Program, error) {
	return nil, errNoCompiler
}

// sourceOf returns a result as text in its own language.
func sourceOf(t *vm.Thread, language Language, v value.Value) (string, error) {
	if v.OrNil().IsNil() {
		return "", nil
	}
	if language == XLang {
		return object.Text(t, object.Write, v)
	}
	holder, options := v.Match(), hyperlambdasyntax.Options{LineEnd: "\n"}
	var text []byte
	var err error
	if holder != nil {
		v = holder.Value()
	}
	if !v.IsNil() {
		text, err = hyperlambdasyntax.Append(&t.Meter, text, value.Match(value.NewNode("", v)), options)
	}
	if holder != nil && err == nil {
		text, err = hyperlambdasyntax.Append(&t.Meter, text, value.ChildrenOf(holder), options)
	}
	if err != nil {
		return "", err
	}
	return string(text), nil
}
