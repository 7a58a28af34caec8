// Package xlang compiles x-lang to portable bytecode.
//
// In x-lang any callee may be an operative, which can see and change its caller's variables, and any name can be
// rebound. The compiler pays for that only where it can happen. It parses forms into a tree, resolves names as scopes
// end, decides which scopes are open, and then emits code.
//
// A scope is open if an operative or eval may reach it: it gets a frame on the heap, and its variables are found by
// name. Every other scope is closed, with variables in registers, flat closures, and loops as jumps.
//
// A whole program without operatives or eval can be seen entirely, so its top level is closed too. Other code shares its
// base with code that is not yet known. Each of its functions and top-level statements first tests a watch, a global
// that the runtime sets when a name that it relied on changes its nature. Stale code hands its source to the runtime,
// which compiles it again.
package xlang

import (
	"github.com/xlc-vm/xlc/bytecode"
	"github.com/xlc-vm/xlc/bytecode/value"
	"github.com/xlc-vm/xlc/compiler"
	"github.com/xlc-vm/xlc/compiler/xlang/syntax"
)

// Options say what the compiler knows of the host.
type Options struct {
	Signatures bytecode.Signatures
	// Optimize lets scopes be closed. Without it every variable is found by name and every callee is tested.
	Optimize bool
}

// Compile compiles a whole program, which must run in a base of its own. The error is a bytecode.Diagnostics.
// A name that is unknown or not granted is left for the verifier to refuse.
func Compile(name, source string, o Options) (*bytecode.Program, error) {
	w := newWorkspace(o)
	defer w.release()
	w.reader.Reset(source)
	forms, err := w.reader.All()
	if err != nil {
		return nil, err
	}
	return w.compile(&bytecode.Program{Name: name, Source: source}, forms, nil)
}

// CompileForms is Compile for a list of forms that have no text.
func CompileForms(name string, forms value.Value, o Options) (*bytecode.Program, error) {
	w := newWorkspace(o)
	defer w.release()
	return w.compile(&bytecode.Program{Name: name}, syntax.Form{Value: forms}, nil)
}

// Site describes the place where a form is about to run.
type Site struct {
	// Bound says what a name holds there. The program is right only where it would give the same answers.
	Bound func(name value.Value) Binding
	// Framed is whether the environment is other than the root of the base. The program is then called as a closure,
	// with the environment as its argument.
	Framed bool
	// Bare is whether the base has no classes, and the operators of a bare child.
	Bare bool
	// Loose is whether operatives have been passed around as values in the base.
	Loose bool
	// Head, if not empty, names a special form that the caller holds as a value. The form to compile is its operands.
	Head string
	// Meter is charged for the work, as it is done.
	Meter *value.Meter

	// Quoted is set by the compiler to the pairs of the form that the program gives as data. It serves as well for a
	// copy of the form that shares those.
	Quoted []*value.Pair
}

// Binding is the nature of what a name holds.
type Binding uint8

// The bindings.
const (
	Unbound   Binding = iota
	Datum             // anything but the following
	Procedure         // a closure
	Operative         // a callable that takes its operands as written, or uses its caller's environment
)

// CompileForm compiles one form for a base that already exists. The program shares the form's data, so it must not
// serve another run.
func CompileForm(form syntax.Form, site *Site, o Options) (*bytecode.Program, error) {
	w := newWorkspace(o)
	defer w.release()
	return w.compile(new(bytecode.Program), form, site)
}

// maxPasses bounds how often a unit is parsed. A pass is repeated if it took for the library's a name that is rebound.
const maxPasses = 8

func (w *workspace) compile(program *bytecode.Program, form syntax.Form, site *Site) (*bytecode.Program, error) {
	o := &w.options
	for range maxPasses {
		p := &w.parser
		*p = parser{Options: o, workspace: w, site: site, lessons: &w.learned}
		if p.unit(form); p.err == nil && !p.mistaken {
			p.analyse()
		}
		if p.err != nil {
			return nil, p.err
		} else if p.mistaken {
			w.reset()
			continue
		}
		program.Language, program.Optimized, program.Dynamic = bytecode.XLang, o.Optimize, p.builds || p.evaluates
		program.Input, program.Notes = p.input, p.notes
		b := compiler.NewBuilder(program, o.Signatures)
		emitUnit(b, p)
		return b.Done(), nil
	}
	return nil, bytecode.Refuse(bytecode.Syntax, positionOf(form), "library names are rebound in too tangled a way")
}
