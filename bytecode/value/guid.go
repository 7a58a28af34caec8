package value

import (
	"encoding/hex"
	"strings"
)

// GUID makes a guid from its bytes, in the order in which they print.
func GUID(id [16]byte) Value { return text(KindGUID, string(id[:])) }

func parseGUID(literal string) (Value, error) {
	digits := strings.TrimSpace(literal)
	if len(digits) == 38 && (digits[0] == '{' && digits[37] == '}' || digits[0] == '(' && digits[37] == ')') {
		digits = digits[1:37]
	}
	if len(digits) == 36 && digits[8] == '-' && digits[13] == '-' && digits[18] == '-' && digits[23] == '-' {
		digits = strings.Replace(digits, "-", "", 4)
	}
	var id [16]byte
	if len(digits) == 2*len(id) {
		if _, err := hex.Decode(id[:], []byte(digits)); err == nil {
			return GUID(id), nil
		}
	}
	return Nil, badLiteral(KindGUID, literal, "32 hex digits, bare or grouped 8-4-4-4-12")
}

func appendGUID(buf []byte, data string) []byte {
	var id [16]byte
	copy(id[:], data)
	buf = hex.AppendEncode(buf, id[:4])
	for _, group := range [...][]byte{id[4:6], id[6:8], id[8:10], id[10:]} {
		buf = hex.AppendEncode(append(buf, '-'), group)
	}
	return buf
}
