package eval

import (
	"errors"
	"strings"

	"github.com/xlc-vm/xlc/base/internal/xlang/object"
	"github.com/xlc-vm/xlc/bytecode/value"
	"github.com/xlc-vm/xlc/compiler/xlang"
	"github.com/xlc-vm/xlc/vm"
)

// prim-ref gives what its caller was granted, so as a value it belongs to a base, as an operative does.
const primRefName = "prim-ref"

var errForeignCatalogue = errors.New("the prim-ref of another base cannot be used in this one")

// catalogued returns the slot behind an entry of prim-ref's catalogue, or "", and the type of its value.
func catalogued(group, name string) (slot string, kind object.Builtin) {
	switch group + " " + name {
	case "type make", "type make-instance", "type of", "type ?", "base make", "base make-tok", "base eval", "base bind",
		"base make-type", "tok read", "tok read-str", "buf tok", "buf last-char", "io write-str", "io read",
		"io read-char", "str append", "str ->sym", "char ->int":
		kind = object.PrimitiveType
	case "type name", "type by-atom", "type pop-write", "io write-to-str", "io display-to-str":
		kind = object.ProcedureType
	case "sym ->str":
		return "symbol->str", object.PrimitiveType
	case "int ->char":
		return "Char.from-int", object.PrimitiveType
	default:
		if group == "int" {
			return xlang.BinaryPrefix + name, object.PrimitiveType
		} else if group != "type" || !strings.HasPrefix(name, "push-") {
			return "", 0
		}
		kind = object.ProcedureType
	}
	return strings.ToUpper(group[:1]) + group[1:] + "." + name, kind
}

// The catalogue's bases come out raw.
var (
	rawBare      = slot("Base.make", 0, 0, "", "", makeRaw(object.Bare))
	rawTokenizer = slot("Base.make-tok", 0, 0, "", "", makeRaw(object.Tokenizer))
)

func makeRaw(origin object.Origin) vm.Func {
	return func(t *vm.Thread, _ []value.Value) (value.Value, error) {
		instance, err := makeBase(origin)(t, nil)
		if err != nil {
			return value.Nil, err
		}
		return value.Of(object.AsBase(instance)), nil
	}
}

func primRef(t *vm.Thread, args []value.Value) (value.Value, error) {
	const longestWord = 32
	if !args[0].IsSymbol() || !args[1].IsSymbol() || len(args[0].Str())+len(args[1].Str()) > longestWord {
		return value.Nil, nil
	}
	b := object.Current(t)
	name, kind := catalogued(args[0].Str(), args[1].Str())
	found, err := granted(t, b, name)
	switch {
	case found == nil:
		return value.Nil, err
	case name == rawBare.Name:
		found = &rawBare
	case name == rawTokenizer.Name:
		found = &rawTokenizer
	}
	return value.Of(b.Primitive(found, kind)), nil
}
