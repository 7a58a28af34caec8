package lib

import (
	"cmp"
	"hash/maphash"
	"math"
	"math/bits"

	"github.com/xlc-vm/xlc/base/internal/xlang/object"
	"github.com/xlc-vm/xlc/bytecode/value"
	"github.com/xlc-vm/xlc/vm"
)

func isEqual(t *vm.Thread, args []value.Value) (value.Value, error) {
	same, err := equal(t, args[0], args[1])
	return value.Bool(same), err
}

// unlike reports whether a glance shows that two values are not equal?, which spares a search most of its calls.
func unlike(a, b value.Value) bool {
	return a.Bits() != b.Bits() && (a.IsString() || a.IsSymbol() || a.IsLong() && b.IsLong())
}

// equal is equal?. It does not recurse, and data that is cyclic or widely shared runs out of fuel or memory.
func equal(t *vm.Thread, a, b value.Value) (bool, error) {
	if a.Pair() == nil && a.Vector() == nil {
		return equalAtoms(t, a, b)
	}
	// pending is two values to compare, or with an index above 0, two vectors to compare from there.
	type pending struct {
		a, b  value.Value
		index int
	}
	var few [8]pending
	stack, deepest := append(few[:0], pending{a, b, 0}), len(few)
	for len(stack) > 0 {
		if err := t.Spend(4 * stepCost); err != nil {
			return false, err
		}
		if len(stack) > deepest {
			deepest++
			if err := t.Alloc(2 * object.Size); err != nil {
				return false, err
			}
		}
		top := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		if p, q := top.a.Pair(), top.b.Pair(); p != nil && q != nil {
			if p != q {
				stack = append(stack, pending{p.Rest, q.Rest, 0}, pending{p.First, q.First, 0})
			}
		} else if v, w := top.a.Vector(), top.b.Vector(); v != nil && w != nil {
			if len(v.Items) != len(w.Items) {
				return false, nil
			}
			if i := top.index; v != w && i < len(v.Items) {
				stack = append(stack, pending{top.a, top.b, i + 1}, pending{v.Items[i], w.Items[i], 0})
			}
		} else if same, err := equalAtoms(t, top.a, top.b); !same || err != nil {
			return false, err
		}
	}
	return true, nil
}

func equalAtoms(t *vm.Thread, a, b value.Value) (bool, error) {
	switch {
	case a.IsString() && b.IsString():
		if a.Length() < 2*vm.ShortText || a.Length() != b.Length() {
			return a.Str() == b.Str(), nil
		}
		err := t.Scan(a.Length())
		return err == nil && a.Str() == b.Str(), err
	case object.IsNumber(a) && object.IsNumber(b):
		return order(a, b) == 0, nil
	}
	return identical(t, a, b)
}

// identical is eq?, which for long symbols takes time.
func identical(t *vm.Thread, a, b value.Value) (bool, error) {
	if a.Bits() != b.Bits() {
		return false, nil
	}
	return object.Eq(a, b), t.Scan(len(a.Str()))
}

// set numbers distinct keys in the order of their first appearance.
type set struct {
	t *vm.Thread
	// byContent is whether keys compare by equal? rather than eq?.
	byContent bool
	members   []member
	// latest has the last member of each bucket, counting from 1. A few members have no buckets, and are all in one chain.
	latest []int
	seed   maphash.Seed
}

type member struct {
	key  value.Value
	hash uint64
	// earlier is the member before it in its chain.
	earlier int
}

const (
	fewKeys = 8
	// memberSize is the bytes for a member and a bucket.
	memberSize = value.ValueSize + 3*8
	// hashedParts is how much of a list or vector its hash depends on.
	hashedParts = 256
	hashCost    = 20
)

// find returns the number of a key, or -1. If add is set, a new key gets the next number, though -1 is returned.
func (s *set) find(key value.Value, add bool) (_ int, err error) {
	hash, candidate, same := key.Bits(), len(s.members), identical
	if s.byContent {
		same = equal
	}
	if s.latest != nil {
		hash, err = s.hash(key)
		candidate = *s.bucket(hash)
	} else if err = s.t.Spend(stepCost + candidate); s.byContent && (isNumeric(key) || key.Pair() != nil) {
		hash = 0 // of these, equal ones may differ in their bits
	}
	for candidate > 0 && err == nil {
		// What shares a bucket depends on the seed, so only members of the same hash are charged for.
		m := &s.members[candidate-1]
		if m.hash == hash {
			found := m.key == key && !key.IsDouble()
			if !found {
				found, err = same(s.t, m.key, key)
			}
			if found {
				return candidate - 1, err
			} else if err == nil {
				err = s.t.Spend(stepCost)
			}
		}
		candidate = m.earlier
	}
	if !add || err != nil {
		return -1, err
	}
	return -1, s.add(member{key: key, hash: hash})
}

func (s *set) bucket(hash uint64) *int { return &s.latest[hash&uint64(len(s.latest)-1)] }

func (s *set) add(m member) error {
	if s.members == nil {
		s.members = make([]member, 0, fewKeys+1)
	}
	if m.earlier = len(s.members); s.latest != nil {
		last := s.bucket(m.hash)
		m.earlier, *last = *last, len(s.members)+1
	}
	if s.members = append(s.members, m); len(s.members) > max(fewKeys, len(s.latest)-1) {
		return s.grow()
	}
	return nil
}

// grow moves the members to more buckets.
func (s *set) grow() (err error) {
	members, hashed, room := s.members, s.latest != nil, max(2*len(s.latest), 4*fewKeys)
	if err := s.t.Alloc(room * memberSize); err != nil {
		return err
	}
	if s.members, s.latest = make([]member, 0, room), make([]int, room); !hashed {
		s.seed = maphash.MakeSeed()
	}
	for _, m := range members {
		if !hashed {
			m.hash, err = s.hash(m.key)
		}
		if err = cmp.Or(err, s.t.Spend(stepCost), s.add(m)); err != nil {
			return err
		}
	}
	return nil
}

func (s *set) hash(key value.Value) (uint64, error) {
	parts := hashedParts
	return s.hashPart(key, &parts)
}

func (s *set) hashPart(v value.Value, parts *int) (hash uint64, err error) {
	if *parts--; *parts < 0 {
		return 0, nil
	}
	if err := s.t.Spend(hashCost); err != nil {
		return 0, err
	}
	var elements []value.Value
	switch k := v.Kind(); {
	case isNumeric(v):
		// Adding zero makes -0.0 the same as 0.
		return maphash.Comparable(s.seed, math.Float64bits(v.Real()+0)), nil
	case k == value.KindSymbol, k == value.KindString && s.byContent:
		return maphash.String(s.seed, v.Str()), s.t.Scan(len(v.Str()))
	case k == value.KindPair && s.byContent:
		elements = []value.Value{v.Pair().First, v.Pair().Rest}
	case k == value.KindVector && s.byContent:
		elements = v.Vector().Items
	default:
		return maphash.Comparable(s.seed, v), nil
	}
	for i := 0; i < len(elements) && *parts > 0 && err == nil; i++ {
		var part uint64
		part, err = s.hashPart(elements[i], parts)
		hash = (bits.RotateLeft64(hash, 23) ^ part) * 0x9e3779b97f4a7c15
	}
	return hash, err
}
