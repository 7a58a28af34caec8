package crypto

import (
	cryptorand "crypto/rand"
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/xlc-vm/xlc/base/internal/text"
	"github.com/xlc-vm/xlc/bytecode/value"
	"github.com/xlc-vm/xlc/vm"
)

// strong returns a generator seeded by the system. The host's source will not do, since it may be a repeatable one.
func strong() *rand.Rand {
	var seed [32]byte
	_, _ = cryptorand.Read(seed[:]) // it never fails
	return rand.New(rand.NewChaCha8(seed))
}

// bound reads an optional integer.
func bound(t *vm.Thread, v value.Value, usual int) (int, error) {
	if err := t.Read(v); err != nil || v.IsAbsent() {
		return usual, err
	}
	return value.AsInt(v)
}

func randomInt(t *vm.Thread, args []value.Value) (value.Value, error) {
	beyond, err := bound(t, args[0], math.MaxInt32)
	if err != nil {
		return value.Nil, err
	}
	if beyond <= 0 {
		return value.Nil, fmt.Errorf("max must be above 0, but is %d", beyond)
	}
	return value.Int(strong().Int32N(int32(beyond))), nil
}

func lengths(t *vm.Thread, args []value.Value) (least, beyond int, err error) {
	const usualLeast, usualBeyond = 10, 20
	if least, err = bound(t, args[0], usualLeast); err != nil {
		return 0, 0, err
	}
	if beyond = least; least == usualLeast {
		beyond = usualBeyond
	}
	if beyond, err = bound(t, args[1], beyond); err == nil && (least < 0 || beyond < least) {
		err = fmt.Errorf("no length is from min %d up to max %d", least, beyond)
	}
	return least, beyond, err
}

func randomText(t *vm.Thread, args []value.Value) (value.Value, error) {
	const alphabet = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
	length, beyond, err := lengths(t, args)
	if err != nil {
		return value.Nil, err
	}
	source, kind := strong(), value.KindString
	if beyond > length {
		length += source.IntN(beyond - length)
	}
	if value.Truth(args[2]) {
		kind = value.KindBytes
	}
	b := text.Builder{Meter: &t.Meter}
	for b.Reserve(length); b.Len() < length && b.Spend(6); {
		if kind == value.KindBytes {
			b.AddByte(byte(source.Uint32()))
		} else {
			b.AddByte(alphabet[source.IntN(len(alphabet))])
		}
	}
	random, err := b.Text()
	return value.Text(kind, random), err
}
