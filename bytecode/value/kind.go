package value

// Kind is the type of a Value. The numbers up to KindVector are part of the .xlb format.
type Kind uint8

// The kinds. Those before KindString fit in a Value and never allocate, wide decimals aside.
const (
	KindNil Kind = iota
	KindBool
	KindInt
	KindLong // also x-lang's INTEGER
	KindDouble
	KindFloat
	KindSByte
	KindByte
	KindShort
	KindUShort
	KindUInt
	KindULong
	KindChar
	KindDate
	KindTime
	KindAbsent // no argument, no match, or an empty variable
	KindDecimal
	KindString
	KindSymbol
	KindRegex
	KindBytes
	KindGUID
	KindPath // a Hyperlambda expression
	KindNode // a Hyperlambda node reference
	KindMatch
	KindPair
	KindVector
	KindChildren
	KindMatches
	KindCursor
	KindCell
	KindClosure
	KindQueue
	KindObject
)

var kindNames = [...]string{
	KindNil: "null", KindBool: "bool", KindInt: "int", KindLong: "long", KindDouble: "double", KindFloat: "float",
	KindSByte: "sbyte", KindByte: "byte", KindShort: "short", KindUShort: "ushort", KindUInt: "uint",
	KindULong: "ulong", KindChar: "char", KindDate: "date", KindTime: "time", KindAbsent: "nothing",
	KindDecimal: "decimal", KindString: "string", KindSymbol: "symbol", KindRegex: "regex", KindBytes: "bytes",
	KindGUID: "guid", KindPath: "x", KindNode: "node", KindMatch: "match", KindPair: "pair", KindVector: "vector",
	KindChildren: "children", KindMatches: "matches", KindCursor: "cursor", KindCell: "cell",
	KindClosure: "closure", KindQueue: "queue", KindObject: "object",
}

// String returns the kind's name, which for a Hyperlambda type is its name in source text.
func (k Kind) String() string {
	if int(k) >= len(kindNames) {
		return "invalid"
	}
	return kindNames[k]
}
