package bytecode

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"

	"github.com/xlc-vm/xlc/bytecode/value"
)

// FormatVersion is the version of the .xlb format that Encode writes and Decode reads.
const FormatVersion = 1

// An .xlb file is a header and a body. The header is the magic, then three little-endian 32-bit numbers: the version,
// the body's length and its CRC-32. No UTF-8 text starts with the magic's first byte.
const (
	magic      = "\x89XLB"
	headerSize = len(magic) + 12
)

const (
	// MaxFileSize is the most bytes that an .xlb file may have.
	MaxFileSize = 4 * MaxSourceSize
	// MaxFileItems is the most instructions, nodes, values and table entries that it may have in all. One can take a
	// byte in the file, and a hundred in memory.
	MaxFileItems = 4_000_000
)

// Flags of a node record, above the two bits of its shape.
const (
	shapeMask = 3
	hasOrigin = 4
	hasBlock  = 8
)

// wideScale, as the scale of a decimal, says that its text follows in place of a coefficient.
const wideScale = -1

// IsEncoded reports whether data starts as an .xlb file does.
func IsEncoded(data []byte) bool { return bytes.HasPrefix(data, []byte(magic)) }

func seal(body []byte) []byte {
	file := append(make([]byte, 0, headerSize+len(body)), magic...)
	for _, n := range [...]uint32{FormatVersion, uint32(len(body)), crc32.ChecksumIEEE(body)} {
		file = binary.LittleEndian.AppendUint32(file, n)
	}
	return append(file, body...)
}

func unseal(file []byte) (body []byte, err error) {
	switch {
	case !IsEncoded(file):
		return nil, malformed("not an .xlb file")
	case len(file) < headerSize:
		return nil, malformed("the .xlb file is cut short inside its header")
	case len(file) > MaxFileSize:
		return nil, malformed("the .xlb file is larger than the limit of %d bytes", MaxFileSize)
	}
	field := func(i int) int64 { return int64(binary.LittleEndian.Uint32(file[len(magic)+4*i:])) }
	version, size, sum := field(0), field(1)+int64(headerSize), field(2)
	switch body = file[headerSize:]; {
	case version > FormatVersion:
		return nil, malformed("the .xlb file has format version %d, a later version than this xlc reads (%d); "+
			"build it again from source, or upgrade xlc", version, FormatVersion)
	case size > int64(len(file)):
		return nil, malformed("the .xlb file is cut short: it has %d of its %d bytes", len(file), size)
	case version != FormatVersion || size < int64(len(file)):
		return nil, malformed("the .xlb file is damaged: its header does not match its content")
	case sum != int64(crc32.ChecksumIEEE(body)):
		return nil, malformed("the .xlb file is damaged: its checksum is wrong")
	}
	return body, nil
}

func malformed(format string, args ...any) error {
	return Refuse(Malformed, value.Position{}, format, args...)
}
