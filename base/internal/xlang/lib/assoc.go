package lib

import (
	"slices"

	"github.com/xlc-vm/xlc/base/internal/xlang/object"
	"github.com/xlc-vm/xlc/bytecode/value"
	"github.com/xlc-vm/xlc/vm"
)

func declareAssoc(c *catalogue) {
	each := func(f entryFunc) vm.Func {
		return func(t *vm.Thread, args []value.Value) (value.Value, error) { return eachEntry(t, args[0], f) }
	}
	c.add("Assoc", row{"get", "key alist", "Gives the value of a key, by eq?, or nil.", assocGet})[0].Fast = vm.FastLookup
	c.add("Assoc", row{"has?", "key alist", "Tests whether a key has an entry.", assocHas})[0].Fast = vm.FastHas
	c.add("Assoc",
		row{"get-or", "default key alist", "Gives the value of a key, or a default if it has no entry.", assocGetOr},
		row{"entry", "key alist", "Gives the (key . value) pair, by eq?, or nil.", assocEntry(identical)},
		row{"find", "key alist", "Gives the (key . value) pair, by equal?, or nil.", assocEntry(equal)},
		row{"del", "key alist", "Leaves out the entries of a key.", assocDel},
		row{"put", "key value alist", "Replaces the entries of a key by one at the front.", assocPut},
		row{"keys", "alist", "Lists the keys.", each(keyOf)},
		row{"vals", "alist", "Lists the values.", each(valueOf)},
		row{"map", "f alist", "Applies f to each value.", assocMap},
		row{"filter", "p alist", "Keeps the (key . value) pairs that pass.", filter(true)},
		row{"merge", "a b", "Adds to a the entries of b that have new keys.", assocMerge},
		row{"pick", "keys alist", "Keeps the entries of some keys, by equal?.", assocPick(true)},
		row{"omit", "keys alist", "Leaves out the entries of some keys, by equal?.", assocPick(false)},
		row{"evolve", "functions alist", "Applies each key's function to its value.", assocEvolve},
		row{"from-bindings", "list", "Makes an association list of (key value) lists.", each(fromBinding)},
		row{"->bindings", "alist", "Lists (key value) for each entry.", each(toBinding)},
		row{"from-plist", "list", "Makes an association list of alternating keys and values.", fromPlist},
		row{"->plist", "alist", "Lists keys and values in turn.", toPlist},
	)
}

var errNotAlist = &fault{"type", "not an alist"}

// passOthers passes the entries at the front of an association list whose keys differ from the key in their bits, or in
// their text if that is given. It stops at anything that is no entry, and counts those that it has passed.
func passOthers(t *vm.Thread, key value.Value, text string, alist value.Value) (rest value.Value, passed int, _ error) {
	const batch = 256
	for {
		n := 0
		for p := alist.Pair(); p != nil && n < batch; p, n = alist.Pair(), n+1 {
			entry := p.First.Pair()
			if entry == nil || entry.First.Bits() == key.Bits() && (text == "" || value.SameText(entry.First.Str(), text)) {
				break
			}
			alist = p.Rest
		}
		if err := t.Spend(n * vm.LookupCost); err != nil || n < batch {
			return alist, passed + n, err
		}
		passed += n
	}
}

// linkOf returns the first pair of an association list whose entry has a key that is eq?, or nil, and its index.
func linkOf(t *vm.Thread, key, alist value.Value) (*value.Pair, int, error) {
	for index := 0; ; index++ {
		rest, passed, err := passOthers(t, key, "", alist)
		if err != nil || rest.IsNil() {
			return nil, 0, err
		}
		link := rest.Pair()
		if index += passed; link == nil {
			return nil, 0, errNotAlist
		}
		// A long symbol takes time to compare.
		if err := t.Spend(vm.LookupCost + len(key.Str())/vm.ShortText); err != nil {
			return nil, 0, err
		} else if entry := link.First.Pair(); entry == nil {
			return nil, 0, errNotAlist
		} else if object.Eq(entry.First, key) {
			return link, index, nil
		}
		alist = link.Rest
	}
}

// entryOf returns the first entry whose key is eq?, or nil.
func entryOf(t *vm.Thread, key, alist value.Value) (*value.Pair, error) {
	link, _, err := linkOf(t, key, alist)
	if link == nil {
		return nil, err
	}
	return link.First.Pair(), nil
}

func valueOr(t *vm.Thread, absent, key, alist value.Value) (value.Value, error) {
	entry, err := entryOf(t, key, alist)
	if entry == nil {
		return absent, err
	}
	return entry.Rest, nil
}

func assocGet(t *vm.Thread, args []value.Value) (value.Value, error) {
	return valueOr(t, value.Nil, args[0], args[1])
}

func assocGetOr(t *vm.Thread, args []value.Value) (value.Value, error) {
	return valueOr(t, args[0], args[1], args[2])
}

func assocHas(t *vm.Thread, args []value.Value) (value.Value, error) {
	entry, err := entryOf(t, args[0], args[1])
	return value.Bool(entry != nil), err
}

//go:noinline // or Go would inline nothing into the closure
func assocEntry(same func(t *vm.Thread, a, b value.Value) (bool, error)) vm.Func {
	return func(t *vm.Thread, args []value.Value) (_ value.Value, err error) {
		key, entries := args[0], over(t, args[1])
		for text := key.Str(); ; {
			if text != "" && len(text) <= vm.ShortText {
				if entries.rest, _, err = passOthers(t, key, text, entries.rest); err != nil {
					return value.Nil, err
				}
			}
			entry, more := entries.next()
			if !more {
				return value.Nil, entries.err
			} else if entry.Pair() == nil {
				return value.Nil, errNotAlist
			} else if found, err := same(t, key, entry.Pair().First); found || err != nil {
				return entry, err
			}
		}
	}
}

// without lists the entries that have another key, behind the front entry unless that is nil. It shares the part of
// the list that follows the key's last entry, which is all of it if there is none.
func without(t *vm.Thread, front, key, alist value.Value) (value.Value, error) {
	var few [slab]value.Value
	kept := few[:0]
	if !front.IsNil() {
		kept = append(kept, front)
	}
	for {
		link, index, err := linkOf(t, key, alist)
		if link != nil {
			err = t.Alloc(index * value.PairSize)
		}
		if err != nil {
			return value.Nil, err
		} else if link == nil {
			return value.List(kept, alist), nil
		}
		kept = slices.Grow(kept, index)
		for p := alist.Pair(); p != link; p = p.Rest.Pair() {
			kept = append(kept, p.First)
		}
		alist = link.Rest
	}
}

func assocDel(t *vm.Thread, args []value.Value) (value.Value, error) {
	return without(t, value.Nil, args[0], args[1])
}

func assocPut(t *vm.Thread, args []value.Value) (value.Value, error) {
	if err := t.Alloc(2 * value.PairSize); err != nil {
		return value.Nil, err
	}
	return without(t, value.Cons(args[0], args[1]), args[0], args[2])
}

// entryFunc makes something of an entry, which is a pair.
type entryFunc func(t *vm.Thread, entry value.Value) (value.Value, error)

// eachEntry is transform for an association list.
func eachEntry(t *vm.Thread, alist value.Value, f entryFunc) (value.Value, error) {
	if !alist.IsNil() && alist.Pair() == nil {
		return value.Nil, errNotAlist
	}
	return transform(t, alist, func(entry value.Value) (value.Value, error) {
		if entry.Pair() == nil {
			return value.Nil, errNotAlist
		}
		return f(t, entry)
	})
}

func keyOf(_ *vm.Thread, entry value.Value) (value.Value, error)   { return entry.Pair().First, nil }
func valueOf(_ *vm.Thread, entry value.Value) (value.Value, error) { return entry.Pair().Rest, nil }

func fromBinding(t *vm.Thread, binding value.Value) (value.Value, error) {
	second := binding.Pair().Rest.Pair()
	if second == nil {
		return value.Nil, &fault{"value", "a binding has no value"}
	}
	return cons(t, binding.Pair().First, second.First)
}

func toBinding(t *vm.Thread, entry value.Value) (value.Value, error) {
	return listOf(t, entry.Pair().First, entry.Pair().Rest)
}

// applied returns an entry with f applied to its value.
func applied(t *vm.Thread, f, entry value.Value) (value.Value, error) {
	v, err := t.Call(f, entry.Pair().Rest)
	if err != nil {
		return value.Nil, err
	}
	return cons(t, entry.Pair().First, v)
}

func assocMap(t *vm.Thread, args []value.Value) (value.Value, error) {
	return eachEntry(t, args[1], func(t *vm.Thread, entry value.Value) (value.Value, error) {
		return applied(t, args[0], entry)
	})
}

func assocEvolve(t *vm.Thread, args []value.Value) (value.Value, error) {
	return eachEntry(t, args[1], func(t *vm.Thread, entry value.Value) (value.Value, error) {
		f, err := valueOr(t, value.Nil, entry.Pair().First, args[0])
		if f.IsNil() {
			return entry, err
		}
		return applied(t, f, entry)
	})
}

func assocMerge(t *vm.Thread, args []value.Value) (value.Value, error) {
	seen, out := set{t: t}, builder{t: t}
	for i, alist := range args {
		_, err := eachEntry(t, alist, func(_ *vm.Thread, entry value.Value) (value.Value, error) {
			earlier, err := seen.find(entry.Pair().First, true)
			if err == nil && (i == 0 || earlier < 0) {
				err = out.add(entry)
			}
			return value.Absent(), err
		})
		if err != nil {
			return value.Nil, err
		}
	}
	return out.list(), nil
}

func assocPick(wanted bool) vm.Func {
	return func(t *vm.Thread, args []value.Value) (value.Value, error) {
		keys, c := set{t: t, byContent: true}, over(t, args[0])
		for key := range c.all() {
			if _, err := keys.find(key, true); err != nil {
				return value.Nil, err
			}
		}
		if c.err != nil {
			return value.Nil, c.err
		}
		return eachEntry(t, args[1], func(_ *vm.Thread, entry value.Value) (value.Value, error) {
			number, err := keys.find(entry.Pair().First, false)
			return only(entry, number >= 0 == wanted, err)
		})
	}
}

func fromPlist(t *vm.Thread, args []value.Value) (value.Value, error) {
	key := value.Absent()
	alist, err := transform(t, args[0], func(item value.Value) (entry value.Value, err error) {
		if key.IsAbsent() {
			key = item
			return value.Absent(), nil
		}
		entry, err = cons(t, key, item)
		key = value.Absent()
		return entry, err
	})
	if err == nil && !key.IsAbsent() {
		err = &fault{"value", "odd-length plist"}
	}
	return alist, err
}

func toPlist(t *vm.Thread, args []value.Value) (value.Value, error) {
	out := builder{t: t}
	_, err := eachEntry(t, args[0], func(_ *vm.Thread, entry value.Value) (value.Value, error) {
		if err := out.add(entry.Pair().First); err != nil {
			return value.Nil, err
		}
		return value.Absent(), out.add(entry.Pair().Rest)
	})
	return out.list(), err
}
