package value

import (
	"encoding/binary"
	"math/bits"
	"math/rand/v2"
	"unsafe"
)

// Name is the name of a node, in a form that is quick to compare.
type Name struct {
	data unsafe.Pointer
	// key has the length in its top byte. The rest is the bytes themselves if they fit, and otherwise their hash. For a
	// name beyond shortName, the top byte is longName and the rest is the length.
	key uint64
}

const (
	// shortName is the longest name whose comparison is covered by one unit of fuel.
	shortName = 64
	longName  = 255
	// KeyBytes is the length up to which names with one Key are equal.
	KeyBytes = 7
	keyShift = 8 * KeyBytes
)

// nameSeed keeps input from choosing names whose hashes collide.
var nameSeed = [2]uint64{rand.Uint64(), rand.Uint64() | 1}

// NameOf returns s as a Name.
func NameOf(s string) Name {
	b, length := unsafe.Slice(unsafe.StringData(s), len(s)), uint(len(s))
	var rest uint64
	switch {
	case length == 0:
		return Name{}
	case length < 4:
		rest = uint64(b[0]) | uint64(b[length/2])<<8 | uint64(b[length-1])<<16
	case length <= KeyBytes:
		rest = uint64(binary.LittleEndian.Uint32(b)) | uint64(binary.LittleEndian.Uint32(b[length-4:]))<<(8*(length-4)%32)
	case length <= shortName:
		rest = mix(binary.LittleEndian.Uint64(b[length-8:]))
		for ; len(b) > 8; b = b[8:] {
			rest = mix(rest ^ binary.LittleEndian.Uint64(b))
		}
		rest >>= 8
	default:
		rest, length = uint64(length), longName
	}
	return Name{unsafe.Pointer(unsafe.StringData(s)), uint64(length)<<keyShift | rest}
}

func mix(word uint64) uint64 {
	high, low := bits.Mul64(word^nameSeed[0], nameSeed[1])
	return high ^ low
}

func (n Name) String() string {
	length := n.key >> keyShift
	if length == longName {
		length = n.key & (1<<keyShift - 1)
	}
	return unsafe.String((*byte)(n.data), length)
}

// Is reports whether two names are equal.
func (n Name) Is(other Name) bool {
	return n.key == other.key && (n.isExact() || n.String() == other.String())
}

func (n Name) isExact() bool { return n.key < (KeyBytes+1)<<keyShift }

func (n Name) isShort() bool { return n.key < (shortName+1)<<keyShift }

// Key is equal for equal names, and nearly always differs for others.
func (n Name) Key() uint64 { return n.key }

// NameKey returns the Key of n's name.
func (n *Node) NameKey() uint64 { return n.name.key }

// Spells reports whether v is the string that is n's name, if that has 8 to 16 bytes. It calls nothing, which lets the
// VM's loop use it.
func (n *Node) Spells(v *Value) bool {
	last := n.name.key>>keyShift - 8
	return last <= 8 && v.n == (last+8)<<32|uint64(KindString) && !v.IsScalar() &&
		*(*[8]byte)(n.name.data) == *(*[8]byte)(v.p) &&
		*(*[8]byte)(unsafe.Add(n.name.data, last)) == *(*[8]byte)(unsafe.Add(v.p, last))
}

// digits is room for the text of an integer. Scripts number children to use them as an array, and strconv would take
// longer than the search.
type digits [20]byte

// spell returns that text, which is good until the room is used again.
func (d *digits) spell(number int64) string {
	at := len(d)
	for left := uint64(max(number, -number)); left > 0 || at == len(d); left /= 10 {
		at--
		d[at] = '0' + byte(left%10)
	}
	if number < 0 {
		at--
		d[at] = '-'
	}
	return unsafe.String(&d[at], len(d)-at)
}
