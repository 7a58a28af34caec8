package object

import "github.com/xlc-vm/xlc/bytecode/value"

// Builtin is a type that no script made.
type Builtin uint8

// The built-in types. A bare child's registry lists those before FloatType.
const (
	IntegerType Builtin = iota
	StringType
	SymbolType
	ListType
	CharacterType
	ProcedureType // echoes as #<fn>
	OperativeType // echoes as #<op>
	PrimitiveType // echoes as #<prim>
	FloatType
	BoolType
	VectorType
	RegexType
	ClassType
	ObjectType
	EnvironmentType
	AtomType
	TypeType
	BaseType
	SpineType
	BufferType

	builtinCount
)

func (o Origin) builtins() int {
	return int([...]Builtin{Full: builtinCount, Bare: FloatType, Tokenizer: 0}[o])
}

// Typed is an object of a built-in type. That decides how it prints: a callable as noted above, and an object that
// this package does not know as #<obj:NAME>.
type Typed interface {
	value.Object
	Builtin() Builtin
}

// Handle identifies a type. Those of built-in types are the same in every base.
type Handle struct {
	value.Header
	Name string
	// number is a Builtin, or else tells the custom types of a run apart. It stands in for an address in the echo.
	number int
	custom *Type
}

var handles = [builtinCount]Handle{
	IntegerType: {Name: "INTEGER"}, StringType: {Name: "STRING"}, SymbolType: {Name: "SYMBOL"},
	ListType: {Name: "LIST"}, CharacterType: {Name: "CHARACTER"}, ProcedureType: {Name: "PROCEDURE"},
	OperativeType: {Name: "OPERATIVE"}, PrimitiveType: {Name: "PRIMITIVE"}, FloatType: {Name: "FLOAT"},
	BoolType: {Name: "BOOL"}, VectorType: {Name: "VECTOR"}, RegexType: {Name: "REGEX"}, ClassType: {Name: "CLASS"},
	ObjectType: {Name: "OBJECT"}, EnvironmentType: {Name: "ENVIRONMENT"}, AtomType: {Name: "ATOM"},
	TypeType: {Name: "TYPE"}, BaseType: {Name: "BASE"}, SpineType: {Name: "SPINE"}, BufferType: {Name: "BUFFER"},
}

// value.Of writes to an object at first, so that must happen before any run shares it.
func init() {
	for i := range handles {
		handles[i].number = i
		value.Of(&handles[i])
	}
	for i := range classes {
		value.Of(&classes[i])
	}
}

// Handle returns the type's handle.
func (k Builtin) Handle() *Handle { return &handles[k] }

// Custom returns the type that a script made, whichever base it is in, or nil for a built-in handle.
func (h *Handle) Custom() *Type { return h.custom }

// Builtin implements Typed.
func (*Handle) Builtin() Builtin { return AtomType }

// Measure implements value.Object.
func (h *Handle) Measure(s *value.Sizer) {
	if h.custom != nil {
		s.Text(h.Name)
		MeasureSmall(s, value.Of(h.custom))
	}
}

// HandleOf returns the handle of v's type, or nil for nil.
func HandleOf(v value.Value) *Handle {
	k := AtomType
	switch v.Kind() {
	case value.KindNil:
		return nil
	case value.KindLong:
		k = IntegerType
	case value.KindDouble:
		k = FloatType
	case value.KindBool:
		k = BoolType
	case value.KindChar:
		k = CharacterType
	case value.KindString:
		k = StringType
	case value.KindSymbol:
		k = SymbolType
	case value.KindRegex:
		k = RegexType
	case value.KindPair:
		k = ListType
	case value.KindVector:
		k = VectorType
	case value.KindClosure:
		k = ProcedureType
	case value.KindObject:
		switch o := v.Object().(type) {
		case *Instance:
			return o.Type.Handle
		case Typed:
			k = o.Builtin()
		}
	}
	return k.Handle()
}

// Is reports whether v is of a built-in type.
func Is(v value.Value, k Builtin) bool { return HandleOf(v) == k.Handle() }
