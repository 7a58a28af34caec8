package base

import (
	"fmt"
	"slices"

	"github.com/xlc-vm/xlc/base/internal/engine"
	"github.com/xlc-vm/xlc/bytecode"
	"github.com/xlc-vm/xlc/bytecode/value"
	"github.com/xlc-vm/xlc/vm"
)

// Compile compiles source text. The name appears in errors, and its extension, .hl or .x, gives the language.
func (b *Base) Compile(name, source string) (*Program, error) {
	language, ok := LanguageOf(name)
	if !ok {
		return nil, fmt.Errorf("cannot tell the language of %q: the name must end in .hl or .x", name)
	}
	return b.CompileAs(language, name, source)
}

// CompileAs is Compile for a name of any form.
func (b *Base) CompileAs(language Language, name, source string) (*Program, error) {
	portable, err := b.compile(language, name, source)
	if err != nil {
		return nil, b.refusal(language, name, source, err)
	}
	return b.link(portable)
}

// Load reads the bytes of an .xlb file. It trusts nothing in them: the program is verified like any other.
func (b *Base) Load(xlb []byte) (*Program, error) {
	portable, err := bytecode.Decode(xlb)
	if err != nil {
		return nil, b.refusal(Hyperlambda, "", "", err)
	}
	return b.Link(portable)
}

// Link verifies and links a program that is already compiled, such as the [Program.Bytecode] of another base's.
func (b *Base) Link(portable *bytecode.Program) (*Program, error) {
	return b.fitted(portable).link(portable)
}

func (b *Base) link(portable *bytecode.Program) (*Program, error) {
	linked, err := b.host.Prepare(portable, b.vocabulary)
	if err == nil && b.static {
		err = refuseDynamic(linked)
	}
	if err != nil {
		return nil, b.refusal(portable.Language, portable.Name, portable.Source, err)
	}
	return (*Program)(engine.New(&b.host, linked, (*explainer)(b))), nil
}

// refuseDynamic lists the calls that build code at run time.
func refuseDynamic(linked *vm.Program) error {
	var refused bytecode.Diagnostics
	for _, function := range linked.Portable.Functions {
		for _, instr := range function.Code {
			if instr.Cap == 0 {
				continue
			}
			if slot := linked.Slots[instr.Cap-1]; slot.Has(bytecode.Builds) && !slot.Has(bytecode.Inherent) {
				message := fmt.Sprintf("the slot %q builds code at run time, and only static programs may run here", slot.Name)
				refused = append(refused, bytecode.Diagnostic{
					Kind: bytecode.Forbidden, Message: message, Position: instr.Position,
				})
			}
		}
	}
	switch {
	case len(refused) > 0:
		return slices.Compact(refused)
	case linked.Portable.Dynamic:
		const message = "the program builds code at run time, and only static programs may run here"
		return bytecode.Refuse(bytecode.Forbidden, value.Position{}, message)
	}
	return nil
}
