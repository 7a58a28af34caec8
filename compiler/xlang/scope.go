package xlang

import (
	"slices"

	"github.com/xlc-vm/xlc/bytecode"
	"github.com/xlc-vm/xlc/bytecode/value"
)

// name is what a unit knows of one symbol.
type name struct {
	symbol value.Value
	// signature is that of the slot that the name has where no variable hides it, and class whether it is a class's.
	signature *bytecode.Signature
	class     bool
	// shadows is whether the library has the name, even if the base has bound it since.
	shadows bool
	// bound is what the name holds at the site.
	bound Binding
	// defined is whether any scope has a variable of this name, and operative whether one may be given an operative.
	defined, operative bool
	// variable is the innermost one in scope, and pending the latest reference that a scope may yet claim.
	variable *variable
	pending  *reference
}

func (n *name) String() string { return n.symbol.Str() }

// scope is a frame of variables, as the source shows it.
type scope struct {
	parent   *scope
	function *function
	// key identifies the scope from one pass to the next.
	key *value.Pair
	// variables start with those that are given a value on entry.
	variables    []*variable
	start, depth int32
	// region is that of the code that always runs.
	region region
	// open is whether the variables are found by name. The scopes around an open one are open too.
	open bool
	// env is the variable that holds an open scope's environment. The root of a base has none. A closed scope
	// inherits its parent's when it is first asked.
	env      *variable
	inherits bool
}

// environment returns the variable that holds the environment of the nearest open scope, if there is one.
func (s *scope) environment() *variable {
	if !s.open && !s.inherits && s.parent != nil {
		s.env, s.inherits = s.parent.environment(), true
	}
	return s.env
}

type variable struct {
	// name is nil for a variable that the source cannot mention, and alias is a second name for a function's self.
	name, alias *name
	scope       *scope
	// hides is the variable of the same name that was in scope before.
	hides *variable
	// stores counts the places that give the variable a value, and init is the value at the first, if it is known.
	stores int
	init   *node
	// given is whether it has a value on entry to its scope. A recursive one is nil until letrec assigns it.
	given, recursive bool
	// definedAt is the clock after its first def. No code runs from quietFrom to there.
	definedAt, quietFrom int32
	// region is where it surely has been defined.
	region region
	// uses are the references to a given variable, latest first.
	uses []*reference
	// checked is whether it may be read before it is defined, and boxed whether closures share it through a cell.
	checked, boxed bool
	// optional is whether it is a field of the input whose absence the program can tell from nil.
	optional bool
	// register holds its value or its cell, and incoming is where a parameter's value arrives.
	register, incoming bytecode.Operand
}

// value returns the node that gives v its only value, or nil.
func (v *variable) value() *node {
	if v.stores == 1 && (!v.recursive || !v.checked) {
		return v.init
	}
	return nil
}

// function returns the function that v always holds once it is defined, or nil.
func (v *variable) function() *function {
	if f := v.scope.function; f.self == v && v.stores == 1 {
		return f
	}
	if n := v.value(); n != nil && n.kind == closure {
		return n.scope.function
	}
	return nil
}

// reference is a mention of a name.
type reference struct {
	name  *name
	scope *scope
	watch *watch
	at    int32
	// library is whether the parser took it for the library's, and store whether it is the target of set!.
	library, store bool
	// excused is whether it may be a method's name, which is no use of anything.
	excused bool
	// call is the call whose callee it is.
	call *node
	// sure is the innermost variable that surely had a value when the reference was parsed.
	sure *variable
	// maybe are the variables that it means if they have been defined, innermost first. Otherwise it means variable,
	// or if that is nil, whatever the base has.
	maybe    []*variable
	variable *variable
	earlier  *reference
}

// nearest returns the first variable that the reference may mean, or nil.
func (r *reference) nearest() *variable {
	if len(r.maybe) > 0 {
		return r.maybe[0]
	}
	return r.variable
}

// local returns the variable of a closed scope that the reference surely means, or nil.
func (r *reference) local() *variable {
	if r == nil || len(r.maybe) > 0 || r.variable == nil || r.variable.scope.open {
		return nil
	}
	return r.variable
}

// region is a stretch of code that runs from its start, if it runs at all. The zero region is none.
type region struct{ depth, start int32 }

// lessons are what earlier passes found out about library names.
type lessons struct {
	// hidden has the names that a scope defines after a function inside it has mentioned them.
	hidden map[*value.Pair][]value.Value
	// assigned has those that set! rebinds.
	assigned map[string]bool
}

func (p *parser) tick() int32 {
	p.clock++
	return p.clock
}

// enterRegion starts code that may be skipped.
func (p *parser) enterRegion() { p.regions = append(p.regions, p.tick()) }
func (p *parser) leaveRegion() { p.regions = p.regions[:len(p.regions)-1] }

func (p *parser) region() region { return region{int32(len(p.regions)), p.regions[len(p.regions)-1]} }

func (p *parser) surely(v *variable) bool {
	depth := int(v.region.depth)
	return v.given || depth > 0 && depth <= len(p.regions) && p.regions[depth-1] == v.region.start
}

func (p *parser) name(symbol value.Value) *name {
	text := symbol.Str()
	p.work(len(text) / 64)
	n := p.names[text]
	if n != nil {
		return n
	}
	n = p.nameSlab.One()
	n.symbol, p.names[text] = symbol, n
	if p.site != nil {
		n.bound = p.site.Bound(symbol)
	}
	signature := p.Signatures(text)
	if signature != nil && signature.Has(bytecode.Inherent) {
		signature = nil
	} else if signature != nil && p.site != nil && p.site.Bare {
		if binary := p.Signatures(BinaryPrefix + text); binary != nil {
			signature = binary
		}
	}
	class := signature == nil && isClass(text)
	if n.shadows = signature != nil || class || text == "#t" || text == "#f"; n.bound == Unbound && !p.assigned[text] {
		n.signature, n.class = signature, class
	}
	return n
}

// fromLibrary reports whether the name is the library's here.
func (p *parser) fromLibrary(n *name) bool {
	return n.shadows && n.variable == nil && n.bound == Unbound && !p.assigned[n.String()]
}

func (p *parser) refer(n *name) *reference {
	r := p.referenceSlab.One()
	r.name, r.scope, r.watch, r.at, r.library = n, p.scope, p.watch, p.tick(), p.fromLibrary(n)
	for r.sure = n.variable; r.sure != nil && !p.surely(r.sure); r.sure = r.sure.hides {
		p.work(1)
	}
	r.earlier, n.pending = n.pending, r
	p.references = append(p.references, r)
	return r
}

// enterScope starts a scope, of a new function if f is not nil. Its parameters must be declared next.
func (p *parser) enterScope(key value.Value, f *function) *scope {
	s := p.scopeSlab.New(scope{parent: p.scope, function: f, key: key.Pair(), start: p.tick(), region: p.region()})
	if p.scope != nil {
		s.depth = p.scope.depth + 1
	}
	if f == nil {
		s.function = p.scope.function
	} else {
		f.scope, f.start, f.watch = s, s.start, p.watch
	}
	p.scope = s
	return s
}

func (p *parser) declare(n *name) *variable {
	v := p.variableSlab.One()
	if v.name, v.scope = n, p.scope; n != nil {
		v.hides, n.variable, n.defined = n.variable, v, true
	}
	p.scope.variables = append(p.scope.variables, v)
	return v
}

// give declares a variable that has a value on entry. It has no name unless it is given a symbol.
func (p *parser) give(symbol value.Value) *variable {
	var n *name
	if symbol.IsSymbol() {
		n = p.name(symbol)
	}
	v := p.declare(n)
	v.given, v.stores = true, 1
	return v
}

// own returns the current scope's variable of that name, declaring it if need be.
func (p *parser) own(n *name) *variable {
	if n.variable != nil && n.variable.scope == p.scope {
		return n.variable
	}
	return p.declare(n)
}

// define notes that the current scope's variable gets a value here.
func (p *parser) define(n *name, init *node) *variable {
	v := p.own(n)
	if v.stores++; v.stores == 1 {
		v.init, v.definedAt = init, p.tick()
		v.quietFrom = v.definedAt
	}
	if !p.surely(v) {
		v.region = p.region()
	}
	return v
}

// declareHidden declares the library names that an earlier pass saw this scope define.
func (p *parser) declareHidden() {
	for _, symbol := range p.hidden[p.scope.key] {
		p.own(p.name(symbol))
	}
}

func (p *parser) leaveScope() {
	s := p.scope
	for _, v := range slices.Backward(s.variables) {
		if v.name != nil {
			p.claim(v)
			v.name.variable = v.hides
		}
	}
	p.scope = s.parent
}

// claim resolves the references in v's scope that mean it, or may. The latter stay pending, for the scopes outside.
func (p *parser) claim(v *variable) {
	s, link := v.scope, &v.name.pending
	for r := *link; r != nil && r.at > s.start && p.err == nil; r = *link {
		p.work(1)
		early := r.at < v.definedAt
		switch {
		case r.sure != v && !v.recursive && early && r.scope.function == s.function:
			link = &r.earlier
			continue
		case r.library:
			if p.hidden == nil {
				p.hidden = map[*value.Pair][]value.Value{}
			}
			p.hidden[s.key], p.mistaken, *link = append(p.hidden[s.key], v.name.symbol), true, r.earlier
			continue
		}
		if r.store {
			v.stores++
		}
		sure := r.sure == v || early && r.at > v.quietFrom
		if v.checked = v.checked || !sure; !sure && !v.recursive {
			r.maybe, link = append(r.maybe, v), &r.earlier
			continue
		}
		if r.variable, *link = v, r.earlier; v.given {
			v.uses = append(v.uses, r)
		}
	}
}
