// Package crypto holds Hyperlambda's slots for digests and for strong random values.
package crypto

import (
	"cmp"
	"crypto/md5"  //nolint:gosec // a script asks for it by name
	"crypto/sha1" //nolint:gosec // likewise
	"crypto/sha256"
	"crypto/sha512"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"slices"
	"strings"

	"github.com/xlc-vm/xlc/base/internal/text"
	"github.com/xlc-vm/xlc/bytecode"
	"github.com/xlc-vm/xlc/bytecode/value"
	"github.com/xlc-vm/xlc/vm"
)

type algorithm struct {
	name  string
	start func() hash.Hash
}

var algorithms = [...]algorithm{
	{"md5", md5.New}, {"sha1", sha1.New}, {"sha256", sha256.New}, {"sha384", sha512.New384}, {"sha512", sha512.New},
}

// Slots returns the slots.
func Slots() []vm.Slot {
	slots := []vm.Slot{
		named("crypto.random", "random", bytecode.NoSubject, "min max raw", randomText,
			"Strong random letters and digits, or raw bytes, of a length from min up to max."),
		named("crypto.random.int", "random", bytecode.NoSubject, "max", randomInt, "A strong random int below max."),
		named("crypto.hash", "pure", bytecode.Resolved, "format filename algorithm algo", chosenDigest,
			"The digest of text or bytes, by sha256 or another algorithm."),
	}
	for _, a := range algorithms {
		slots = append(slots, named("crypto.hash."+a.name, "pure", bytecode.Resolved, "format filename", a.digest,
			"The "+a.name+" digest of text or bytes."))
	}
	return slots
}

func named(name, group string, subject bytecode.Subject, children string, f vm.Func, help string) vm.Slot {
	return vm.Slot{
		Signature: bytecode.Signature{
			Name: name, Group: group, Subject: subject, Children: bytecode.Named, Names: children, Clears: true,
		},
		Cost: 200, Func: f, Help: help,
	}
}

// choice reads the name of an option, which may be in any letter case.
func choice(t *vm.Thread, v value.Value, usual string) (string, error) {
	if v.OrNil().IsNil() {
		return usual, nil
	}
	name, err := text.Of(&t.Meter, v)
	return strings.ToLower(bytecode.Shorten(name, 32)), err
}

func chosenDigest(t *vm.Thread, args []value.Value) (value.Value, error) {
	name, err := choice(t, cmp.Or(args[3].OrNil(), args[4]), "sha256")
	if err != nil {
		return value.Nil, err
	}
	i := slices.IndexFunc(algorithms[:], func(a algorithm) bool { return a.name == name })
	if i < 0 {
		return value.Nil, fmt.Errorf("unknown algorithm %q; expected md5, sha1, sha256, sha384 or sha512", name)
	}
	return algorithms[i].digest(t, args)
}

func (a algorithm) digest(t *vm.Thread, args []value.Value) (value.Value, error) {
	subject, filename := args[0], args[2]
	if !filename.IsAbsent() {
		return value.Nil, errors.New("filename is not supported; read the file with io.file.load.binary, and hash that")
	}
	if !subject.IsString() && subject.Kind() != value.KindBytes {
		return value.Nil, fmt.Errorf("expected text or bytes, but got %s", value.Describe(subject))
	}
	format, err := choice(t, args[1], "text")
	if err != nil {
		return value.Nil, err
	}
	h, data := a.start(), subject.Str()
	if err := t.Alloc(3 * h.Size()); err != nil {
		return value.Nil, err
	}
	for piece := make([]byte, min(len(data), 1<<14)); data != ""; {
		size := copy(piece, data)
		if err := t.Spend(size); err != nil {
			return value.Nil, err
		}
		h.Write(piece[:size])
		data = data[size:]
	}
	return present(h.Sum(nil), format)
}

func present(digest []byte, format string) (value.Value, error) {
	switch format {
	case "text":
		return value.String(hex.EncodeToString(digest)), nil
	case "raw":
		return value.Text(value.KindBytes, string(digest)), nil
	case "fingerprint":
		var groups []byte
		for pair := range slices.Chunk(digest, 2) {
			groups = hex.AppendEncode(append(groups, '-'), pair)
		}
		return value.String(string(groups[1:])), nil
	}
	return value.Nil, fmt.Errorf("unknown format %q; expected text, raw or fingerprint", format)
}
