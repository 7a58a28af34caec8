package base

import (
	"github.com/xlc-vm/xlc/base/internal/xlang/object"
	"github.com/xlc-vm/xlc/bytecode"
	"github.com/xlc-vm/xlc/bytecode/value"
	"github.com/xlc-vm/xlc/compiler/hyperlambda"
	hyperlambdasyntax "github.com/xlc-vm/xlc/compiler/hyperlambda/syntax"
	"github.com/xlc-vm/xlc/compiler/xlang"
	"github.com/xlc-vm/xlc/vm"
)

func (b *Base) hyperlambdaOptions() hyperlambda.Options {
	return hyperlambda.Options{Signatures: b.host.Signatures(Hyperlambda), Optimize: !b.unoptimized, Tree: b.tree}
}

func (b *Base) xlangOptions() xlang.Options {
	return xlang.Options{Signatures: b.host.Signatures(XLang), Optimize: !b.unoptimized}
}

func (b *Base) compile(language Language, name, source string) (*bytecode.Program, error) {
	if language == Hyperlambda {
		return hyperlambda.Compile(name, source, b.hyperlambdaOptions())
	}
	return xlang.Compile(name, source, b.xlangOptions())
}

// sourceOf returns a result as text in its own language.
func sourceOf(t *vm.Thread, language Language, v value.Value) (string, error) {
	if v.OrNil().IsNil() {
		return "", nil
	}
	if language == XLang {
		return object.Text(t, object.Write, v)
	}
	selection := value.ChildrenOf(v.Match())
	if holder := v.Match(); holder == nil {
		selection = value.Match(value.NewNode("", v))
	} else if !holder.Value().IsNil() {
		unnamed := value.NewNode("", holder.Value())
		if err := unnamed.AppendCopies(&t.Meter, selection); err != nil {
			return "", err
		}
		selection = value.Match(unnamed)
	}
	text, err := hyperlambdasyntax.Append(&t.Meter, nil, selection, hyperlambdasyntax.Options{LineEnd: "\n"})
	if err != nil {
		return "", err
	}
	return string(text), nil
}
