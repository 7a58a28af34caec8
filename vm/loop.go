package vm

import (
	"math"
	"math/bits"

	"github.com/xlc-vm/xlc/bytecode/value"
)

// run is the dispatch loop. It runs the current closure from in until the call from Go has an outcome, and also returns
// the fuel that is left. For a leaf, t is nil.
//
// Each case either finishes its instruction and continues, or breaks, having changed nothing, to let Thread.step do it.
// Only the instruction, the window and the fuel are carried from one to the next, and all three are fetched anew after
// any call, so that Go keeps them in machine registers. That is why this is one function, and why all that it uses must
// be inlined: go build -gcflags=-S shows whether they still are.
func run(t *Thread, in *instr, r window, fuel int64) (value.Value, int64, error) {
	var (
		x, y    value.Value
		outcome uint8
		sought  *value.Value
		ends    uint64
		callee  *Closure
	)
	// This never holds. On amd64 its few bytes keep the dispatch inside one cache line wherever the function is placed;
	// across two, the loop is up to half as slow again.
	if in == nil {
		return x, fuel, nil
	}
	for {
		switch in.op {
		case opStep, opLast:
		case opMove:
			r.at(in.a).Set(*r.at(in.b))
			in = in.next()
			continue
		case opLoad:
			r.at(in.a).Set(in.k)
			in = in.next()
			continue

		case opAddK:
			if x, y = *r.at(in.b), in.k; value.SameTag(x, y) {
				if n, ok := value.AddInt64(x.Int64(), y.Int64()); ok && x.Admits(n) {
					r.at(in.a).Set(x.With(n))
					in = in.next()
					continue
				} else if x.IsDouble() {
					x = value.Double(x.Float64() + y.Float64())
					goto store
				}
			}
			goto add
		case opAdd:
			if x, y = *r.at(in.b), *r.at(in.c); value.SameTag(x, y) {
				if n, ok := value.AddInt64(x.Int64(), y.Int64()); ok && x.Admits(n) {
					r.at(in.a).Set(x.With(n))
					in = in.next()
					continue
				} else if x.IsDouble() {
					x = value.Double(x.Float64() + y.Float64())
					goto store
				}
			}
			goto add
		case opSubtractK:
			if x, y = *r.at(in.b), in.k; value.SameTag(x, y) {
				if n, ok := value.SubInt64(x.Int64(), y.Int64()); ok && x.Admits(n) {
					r.at(in.a).Set(x.With(n))
					in = in.next()
					continue
				} else if x.IsDouble() {
					x = value.Double(x.Float64() - y.Float64())
					goto store
				}
			}
			goto subtract
		case opSubtract:
			if x, y = *r.at(in.b), *r.at(in.c); value.SameTag(x, y) {
				if n, ok := value.SubInt64(x.Int64(), y.Int64()); ok && x.Admits(n) {
					r.at(in.a).Set(x.With(n))
					in = in.next()
					continue
				} else if x.IsDouble() {
					x = value.Double(x.Float64() - y.Float64())
					goto store
				}
			}
			goto subtract
		case opMultiplyK:
			y = in.k
			goto multiply
		case opMultiply:
			y = *r.at(in.c)
			goto multiply
		case opDivideK:
			y = in.k
			goto divide
		case opDivide:
			y = *r.at(in.c)
			goto divide
		case opModuloK:
			y = in.k
			goto modulo
		case opModulo:
			y = *r.at(in.c)
			goto modulo
		case opRaise:
			if x = *r.at(in.b); value.SameTag(x, in.k) && x.Int64() <= int64(in.aid) {
				r.at(in.a).Set(x.With(x.Int64() + int64(in.count)))
				in = in.next()
				continue
			}
			y = in.k
			goto add
		case opLower:
			if x = *r.at(in.b); value.SameTag(x, in.k) && x.Int64() >= int64(in.aid) {
				r.at(in.a).Set(x.With(x.Int64() + int64(in.count)))
				in = in.next()
				continue
			}
			y = in.k
			goto subtract
		case opQuotient:
			if x, y = *r.at(in.b), in.k; !divisible(x, y) {
				goto divide
			}
			quotient, _ := bits.Mul64(in.aid, x.Bits())
			x = x.With(int64(quotient))
			goto store
		case opRemainder:
			if x, y = *r.at(in.b), in.k; !divisible(x, y) {
				goto modulo
			}
			remainder, _ := bits.Mul64(in.aid*x.Bits(), y.Bits())
			r.at(in.a).Set(x.With(int64(remainder)))
			in = in.next()
			continue
		case opBits:
			if x, y = *r.at(in.b), *r.at(in.c); x.IsLong() && y.IsLong() {
				n := x.Int64() ^ y.Int64()
				if Fast(in.mask) == FastAnd {
					n = x.Int64() & y.Int64()
				} else if Fast(in.mask) == FastOr {
					n = x.Int64() | y.Int64()
				}
				x = value.Long(n)
				goto store
			}

		case opCompareK:
			y = in.k
			goto compare
		case opCompare:
			y = *r.at(in.c)
			goto compare
		case opLessK:
			if x, y = *r.at(in.b), in.k; !x.IsWhole() {
				goto general
			} else if x.Int64() < y.Int64() {
				goto jump
			}
			in = in.at(2 * instrSize)
			continue
		case opLess:
			if x, y = *r.at(in.b), *r.at(in.c); !value.WidthOf(x, y).Whole() {
				goto general
			} else if x.Int64() < y.Int64() {
				goto jump
			}
			in = in.at(2 * instrSize)
			continue
		case opAtMostK:
			if x, y = *r.at(in.b), in.k; !x.IsWhole() {
				goto general
			} else if x.Int64() <= y.Int64() {
				goto jump
			}
			in = in.at(2 * instrSize)
			continue
		case opAtMost:
			if x, y = *r.at(in.b), *r.at(in.c); !value.WidthOf(x, y).Whole() {
				goto general
			} else if x.Int64() <= y.Int64() {
				goto jump
			}
			in = in.at(2 * instrSize)
			continue
		case opIsK:
			if x, y = *r.at(in.b), in.k; !x.IsWhole() {
				goto general
			} else if x.Int64() == y.Int64() {
				goto jump
			}
			in = in.at(2 * instrSize)
			continue
		case opIs:
			if x, y = *r.at(in.b), *r.at(in.c); !value.WidthOf(x, y).Whole() {
				goto general
			} else if x.Int64() == y.Int64() {
				goto jump
			}
			in = in.at(2 * instrSize)
			continue
		case opIsNotK:
			if x, y = *r.at(in.b), in.k; !x.IsWhole() {
				goto general
			} else if x.Int64() != y.Int64() {
				goto jump
			}
			in = in.at(2 * instrSize)
			continue
		case opIsNot:
			if x, y = *r.at(in.b), *r.at(in.c); !value.WidthOf(x, y).Whole() {
				goto general
			} else if x.Int64() != y.Int64() {
				goto jump
			}
			in = in.at(2 * instrSize)
			continue
		case opMoreK:
			if x, y = *r.at(in.b), in.k; !x.IsWhole() {
				goto general
			} else if x.Int64() > y.Int64() {
				goto jump
			}
			in = in.at(2 * instrSize)
			continue
		case opMore:
			if x, y = *r.at(in.b), *r.at(in.c); !value.WidthOf(x, y).Whole() {
				goto general
			} else if x.Int64() > y.Int64() {
				goto jump
			}
			in = in.at(2 * instrSize)
			continue
		case opAtLeastK:
			if x, y = *r.at(in.b), in.k; !x.IsWhole() {
				goto general
			} else if x.Int64() >= y.Int64() {
				goto jump
			}
			in = in.at(2 * instrSize)
			continue
		case opAtLeast:
			if x, y = *r.at(in.b), *r.at(in.c); !value.WidthOf(x, y).Whole() {
				goto general
			} else if x.Int64() >= y.Int64() {
				goto jump
			}
			in = in.at(2 * instrSize)
			continue
		case opEqualK:
			y = in.k
			goto equals
		case opEqual:
			y = *r.at(in.c)
			goto equals
		case opIsText:
			if x = *r.at(in.b); x.IsString() {
				outcome = answer(x.Bits() == in.k.Bits() && value.Ends(x.Str()) == in.aid)
				goto test
			}
		case opSameK:
			y = in.k
			goto same
		case opSame:
			y = *r.at(in.c)
			goto same
		case opIsNil:
			outcome = answer(r.at(in.b).IsNil())
			goto test
		case opIsPair:
			outcome = answer(r.at(in.b).Pair() != nil)
			goto test
		case opIsKind:
			outcome = answer(r.at(in.b).Kind() == value.Kind(in.count))
			goto test
		case opNot:
			if x = *r.at(in.b); x.IsBool() || x.IsNil() {
				outcome = answer(x.Bits() == 0)
				goto test
			}
		case opHasValue:
			if x = *r.at(in.b); x.Match() != nil {
				x = x.Match().Value()
			} else if !x.IsLeaf() && !x.IsAbsent() {
				break
			}
			outcome = answer(!x.IsNil() && !x.IsAbsent())
			goto test
		case opExists:
			if x = *r.at(in.b); x.IsAbsent() || x.Match() != nil || x.IsLeaf() {
				outcome = answer(!x.IsAbsent())
				goto test
			}

		case opFirst:
			if pair := r.at(in.b).Pair(); pair != nil {
				x = pair.First
				goto store
			}
		case opRest:
			if pair := r.at(in.b).Pair(); pair != nil {
				x = pair.Rest
				goto store
			}
		case opCons:
			if t.Fuel = fuel; t.TryAlloc(value.PairSize) {
				t.base = r.index(t)
				in = t.cons(in, r)
				r, fuel = t.window(), t.Fuel
				continue
			}
		case opPush:
			if q, ok := r.at(in.b).Object().(*Queue); ok && q.push(*r.at(in.c)) {
				x = *r.at(in.b)
				goto store
			}
		case opAppend:
			x, y = *r.at(in.b), *r.at(in.c)
			if list := x.Vector(); list != nil && len(list.Items) < cap(list.Items) && !y.IsNil() && (in.mask == 0 || y.IsLeaf()) {
				list.Items = list.Items[:len(list.Items)+1]
				list.Items[len(list.Items)-1] = y
				goto store
			}
		case opLookupK:
			y = in.k
			goto lookup
		case opLookup:
			y = *r.at(in.c)
			goto lookup
		case opElement:
			if i, v := *r.at(in.b), r.at(in.c).Vector(); v != nil && i.IsLong() && i.Bits() < uint64(len(v.Items)) {
				x = v.Items[i.Bits()]
				goto store
			}
		case opSetElement:
			x = *r.at(register(in.count))
			if i, v := *r.at(in.b), x.Vector(); v != nil && i.IsLong() && i.Bits() < uint64(len(v.Items)) {
				v.Items[i.Bits()].Set(*r.at(in.c))
				goto store
			}
		case opItem:
			pair := r.at(in.b).Pair()
			for range in.count {
				if pair == nil {
					break
				}
				pair = pair.Rest.Pair()
			}
			if pair != nil {
				x = pair.First
				goto store
			}
		case opSlot:
			args := r.slice(register(in.jump), 2)
			if x, y = *r.at(in.b), *r.at(in.c); in.mask != 0 {
				y = in.k
			}
			args[0].Set(x)
			args[1].Set(y)
			t.Fuel, t.base = fuel, r.index(t)
			in = t.callSlot(in, r.slice(register(in.jump), in.count))
			goto resume
		case opBuild, opBuildInto:
			t.Fuel, t.base = fuel, r.index(t)
			in = t.buildFrom(in, r)
			goto resume
		case opNext:
			if q, ok := r.at(in.b).Object().(*Queue); ok {
				if x, ok = q.take(); ok {
					goto store
				}
			}
			t.Fuel, t.base = fuel, r.index(t)
			in = t.next(in, *r.at(in.b), *r.at(in.c))
			goto resume

		case opJump:
			goto jump
		case opJumpTruth:
			if x = *r.at(in.b); x.IsBool() || x.IsNil() {
				if flag(x.Bits() != 0) == in.mask {
					goto jump
				}
				in = in.next()
				continue
			}
		case opJumpXTruth:
			if x = *r.at(in.b); flag(!x.IsNil() && x != value.Bool(false)) == in.mask {
				goto jump
			}
			in = in.next()
			continue
		case opJumpIsK:
			y = in.k
			goto is
		case opJumpIs:
			y = *r.at(in.c)
			goto is
		case opJumpPresent:
			for i := range in.count {
				if r.at(registerAt(i)).IsAbsent() {
					goto slow
				}
			}
			goto jump
		case opJumpNoClosure:
			if AsClosure(*r.at(in.b)) == nil {
				goto jump
			}
			in = in.next()
			continue
		case opLoopNext:
			if cursor := r.at(in.b).Cursor(); cursor != nil && fuel > int64(in.fuel) {
				if n := cursor.NextSibling(); n != nil {
					x = value.Match(n)
				} else if item, more := cursor.NextItem(); more {
					x = item
				} else {
					break
				}
				r.at(in.a).Set(x)
				fuel--
				goto jump
			}

		case opCaptured:
			x = t.closure.captured[in.count]
			goto store
		case opGetCell:
			if cell := r.at(in.b).Cell(); cell != nil {
				x = cell.Value
				goto store
			}
		case opSetCell:
			if cell := r.at(in.b).Cell(); cell != nil {
				cell.Value.Set(*r.at(in.c))
				in = in.next()
				continue
			}
		case opGetGlobal:
			if instance := t.closure.instance; instance != nil {
				if x = instance.globals[in.count].Value; !x.IsAbsent() {
					goto store
				}
			}
		case opJumpUnset:
			if instance := t.closure.instance; instance != nil {
				if x = instance.globals[in.count].Value; x.IsNil() || x == value.Bool(false) {
					goto jump
				}
			}
		case opSetGlobal:
			if instance := t.closure.instance; instance != nil {
				instance.globals[in.count].Value.Set(*r.at(in.b))
				in = in.next()
				continue
			}

		case opRead:
			if x = *r.at(in.b); x.Match() != nil {
				x = x.Match().Value()
				goto store
			} else if x.IsLeaf() {
				goto store
			}
		case opChildren:
			if n := r.at(in.b).Match(); n != nil {
				x = value.ChildrenOf(n)
				goto store
			}
		case opWrite:
			if n := r.at(in.b).Match(); n != nil && !n.Frozen() && fuel >= int64(in.fuel) {
				n.SetValue(*r.at(in.c))
				in, fuel = in.next(), fuel-int64(in.fuel)
				continue
			}
		case opChildK:
			sought, ends = &in.k, in.aid
			goto child
		case opChild:
			if sought = r.at(in.c); sought.IsString() && sought.Length() <= ShortText {
				ends = value.Ends(sought.Str())
				goto child
			}
			goto otherwise

		case opReturnIfSet:
			if x = *r.at(in.b); x.IsNil() {
				in = in.next()
				continue
			} else if x.Match() == nil {
				goto leave
			}
		case opReturn:
			x = *r.at(in.b)
			goto leave
		case opInvoke:
			callee = in.callee
			goto call
		case opCall:
			if callee = AsClosure(*r.at(in.b)); callee != nil {
				r.at(register(in.jump)).Set(*r.at(in.b))
				goto call
			}
		case opTailCall:
			if callee = AsClosure(*r.at(in.b)); callee != nil {
				f := callee.function
				left := fuel + int64(in.fuel) - f.cost
				if f.params != in.count || left < 0 || r.index(t)+int(f.window) > t.high {
					break
				}
				r.at(0).Set(*r.at(in.b))
				for i := registerAt(1); i < registerAt(in.count); i += registerAt(1) {
					r.at(i).Set(*r.at(in.a + i))
				}
				t.closure, in, fuel = callee, f.entry, left
				continue
			}
		}

	slow:
		if t == nil {
			return value.Nil, 0, errNeedsThread
		}
		t.Fuel, t.base = fuel, r.index(t)
		in = t.step(in)

	resume:
		if in == nil {
			return t.result, t.Fuel, t.failure
		}
		r, fuel = t.window(), t.Fuel
		continue

	store:
		r.at(in.a).Set(x)
		in = in.next()
		continue

	add:
		if w := value.WidthOf(x, y); w.Whole() {
			if n, ok := value.AddInt64(x.Int64(), y.Int64()); ok && w.Fits(n) {
				x = w.Value(n)
				goto store
			}
		} else if x.IsReal() && y.IsReal() {
			x = value.Double(x.Real() + y.Real())
			goto store
		}
		goto decimal

	subtract:
		if w := value.WidthOf(x, y); w.Whole() {
			if n, ok := value.SubInt64(x.Int64(), y.Int64()); ok && w.Fits(n) {
				x = w.Value(n)
				goto store
			}
		} else if x.IsReal() && y.IsReal() {
			x = value.Double(x.Real() - y.Real())
			goto store
		}
		goto decimal

	multiply:
		if x = *r.at(in.b); x.IsDouble() && value.SameTag(x, y) {
			x = value.Double(x.Float64() * y.Float64())
			goto store
		} else if w := value.WidthOf(x, y); w.Whole() {
			if n, ok := value.MulInt64(x.Int64(), y.Int64()); ok && w.Fits(n) {
				x = w.Value(n)
				goto store
			}
		} else if x.IsReal() && y.IsReal() {
			x = value.Double(x.Real() * y.Real())
			goto store
		} else if scale, ok := value.ProductScale(x, y); ok && scale <= shortScale {
			if n, ok := value.MulInt64(x.Int64(), y.Int64()); ok {
				x = value.NarrowDecimal(n, scale)
				goto store
			}
		}
		goto slow

	decimal:
		if in, r, fuel, x = addDecimals(in, r, fuel, x, y); x.IsNil() {
			goto slow
		}
		goto store

	divide:
		x = *r.at(in.b)
		if w := value.WidthOf(x, y); w.Whole() {
			if y.Int64() > 0 {
				x = w.Value(x.Int64() / y.Int64())
				goto store
			}
		} else if x.IsReal() && y.IsReal() {
			x = value.Double(x.Real() / y.Real())
			goto store
		}
		goto slow

	modulo:
		x = *r.at(in.b)
		if w := value.WidthOf(x, y); w.Whole() && y.Int64() > 0 {
			x = w.Value(x.Int64() % y.Int64())
			goto store
		}
		goto slow

	general:
		if opcode(in.count) == opCompare {
			goto compare
		}

	equals:
		if x = *r.at(in.b); x.IsString() && y.IsString() {
			if a, b := x.Str(), y.Str(); len(a) <= ShortText {
				outcome = answer(value.SameText(a, b))
				goto test
			}
			goto slow
		} else if in.count == onlyText {
			goto slow
		} else if x.IsNil() || y.IsNil() || x.IsBool() && y.IsBool() {
			outcome = answer(x == y)
			goto test
		}

	compare:
		if x = *r.at(in.b); x.IsDouble() && value.SameTag(x, y) && x.Float64() < y.Float64() {
			outcome = less
		} else if value.WidthOf(x, y).Whole() {
			outcome = order(x.Int64() >= y.Int64(), x.Int64() > y.Int64())
		} else if a, b := x.Real(), y.Real(); exact(x) && exact(y) && !math.IsNaN(a) && !math.IsNaN(b) {
			outcome = order(a >= b, a > b)
		} else if in, r, fuel, outcome = compareDecimals(in, r, fuel, x, y); outcome == 0 {
			goto slow
		}

	test:
		if in.jump == 0 {
			r.at(in.a).Set(value.Bool(outcome&in.mask != 0))
			in = in.next()
			continue
		}
		if outcome&in.mask == 0 {
			in = in.at(2 * instrSize)
			continue
		}

	jump:
		if left := fuel - int64(in.fuel); left >= 0 {
			in, fuel = in.at(in.jump), left
			continue
		}
		goto slow

	child:
		if n := r.at(in.b).Match(); n != nil && fuel >= int64(in.fuel) {
			var found *value.Node
			if n.IsNarrow() {
				for child := n.First(); child != nil; child = child.Next() {
					if name := child.Name(); len(name) == sought.Length() && value.Ends(name) == ends &&
						(len(name) <= 8 || value.SameMiddle(name, sought)) {
						if found != nil {
							goto otherwise
						}
						if found = child; child.Parent().Distinct() {
							break
						}
					}
				}
			} else if in, r, fuel, found, outcome = lookUpChild(in, r, fuel, n, sought); outcome == 0 {
				goto otherwise
			}
			if found != nil || in.fuel != 0 {
				if x = value.Nil; in.mask == 0 {
					x = value.Match(found)
				} else if found != nil {
					x = found.Value()
				}
				r.at(in.a).Set(x)
				in, fuel = in.at(in.count), fuel-int64(in.fuel)
				continue
			}
		}

	otherwise:
		in = in.at(in.jump)
		continue

	lookup:
		for pair, left := r.at(in.b).Pair(), fuel-LookupCost; pair != nil && left >= 0; pair, left = pair.Rest.Pair(), left-LookupCost {
			entry := pair.First.Pair()
			if entry == nil {
				break
			}
			if key := entry.First; key.Bits() == y.Bits() {
				if key != y || y != in.k && !isShortSymbol(y) {
					break
				}
				if x, fuel = entry.Rest, left; in.mask != 0 {
					x = value.Bool(true)
				}
				goto store
			}
		}
		goto slow

	same:
		if x = *r.at(in.b); x == y {
			outcome = equal
			goto test
		} else if x.IsNil() || y.IsNil() || x.Bits() != y.Bits() && (x.IsSymbol() && y.IsSymbol() || x.IsLong() && y.IsLong()) {
			outcome = less
			goto test
		}
		goto slow

	is:
		if x = *r.at(in.b); x != y && x.Bits() == y.Bits() && x.IsSymbol() {
			goto slow
		}
		if flag(x == y) == in.mask {
			goto jump
		}
		in = in.next()
		continue

	call:
		{
			f, next, depth := callee.function, r.shift(in.jump), t.depth
			if f.params != in.count || fuel < f.cost || next.index(t)+int(f.window) > t.high || uint(depth) >= uint(len(t.frames)) {
				goto slow
			}
			t.frames[depth] = frame{in, t.closure}
			t.closure, t.depth = callee, depth+1
			// Going by the linker's guess lets the processor start on the callee before it has found it.
			if r, fuel = next, fuel-f.cost; f == in.callee.function {
				in = in.entry
				continue
			}
			in = f.entry
			continue
		}

	leave:
		{
			if t == nil || t.frames[t.depth-1].call == nil {
				return x, fuel + int64(in.fuel), nil
			}
			waiting := &t.frames[t.depth-1]
			call := waiting.call
			if call.op < opCall {
				goto slow
			}
			t.closure = waiting.closure
			t.depth--
			fuel += int64(in.fuel)
			in, r = call.next(), r.shift(-call.jump)
			r.at(call.a).Set(x)
		}
	}
}

func answer(yes bool) uint8 { return less << flag(yes) }

func order(atLeast, more bool) uint8 { return less + flag(atLeast) + 2*flag(more) }

// exact reports whether v is a double, or an integer that one can hold.
func exact(v value.Value) bool {
	return v.IsDouble() || v.IsWhole() && uint64(v.Int64()+1<<53) <= 1<<54
}

func isShortSymbol(v value.Value) bool { return v.IsSymbol() && len(v.Str()) < ShortText }

// divisible reports whether dividing x by a small positive integer can go by that one's reciprocal, and keeps x's type.
func divisible(x, divisor value.Value) bool {
	return x.Bits() <= math.MaxUint32 && (value.SameTag(x, divisor) || x.IsLong())
}
