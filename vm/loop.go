package vm

import (
	"math"
	"math/bits"

	"github.com/xlc-vm/xlc/bytecode/value"
)

// run is the dispatch loop. It runs the current closure from in until the call from Go has an outcome, and also returns
// the fuel that is left. For a leaf, t is nil.
//
// Each case either finishes its instruction and continues, or goes to slow, having changed nothing, to let Thread.step
// do it. Only the instruction, the window and the fuel are carried from one to the next, and all three are fetched anew
// after any call, so that Go keeps them in machine registers. That is why this is one function, and why all that it uses
// must be inlined: go build -gcflags=-S shows whether they still are.
func run(t *Thread, in *instr, r window, fuel int64) (value.Value, int64, error) {
	var (
		x, y    value.Value
		outcome uint8
		pair    *value.Pair
		found   *value.Node
		callee  *Closure
	)
	// This never holds. On amd64 its bytes keep the dispatch, and the move before it, inside 32 aligned bytes, and so in
	// one cache line wherever the function is placed. Across two, the loop is up to half as slow again.
	if in == nil {
		return x, fuel, errOperand
	}
	for {
		switch in.op {
		case opStep, opLast:
		case opMove:
			in = r.store(in, *r.at(in.b))
			continue
		case opLoad:
			in = r.store(in, in.k)
			continue

		case opAddK:
			y = in.k
			goto add
		case opAdd:
			y = *r.at(in.c)
			goto add
		case opSubtractK:
			y = in.k
			goto subtract
		case opSubtract:
			y = *r.at(in.c)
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
			x = *r.at(in.b)
			if n := x.Int64() + int64(in.aid); x.Absorbs(in.k) && n == int64(int32(n)) {
				x = x.With(n)
				goto whole
			}
			if y = in.k; in.mask == 0 {
				goto add
			}
			goto subtract
		case opScale:
			if x = *r.at(in.b); x.Absorbs(in.k) && x.Bits() <= in.aid {
				in = r.store(in, x.With(x.Int64()*in.k.Int64()))
				continue
			}
			y = in.k
			goto multiply
		case opQuotient:
			if x = *r.at(in.b); x.Absorbs(in.k) && x.Bits() <= math.MaxUint32 {
				quotient, _ := bits.Mul64(in.aid, x.Bits())
				in = r.store(in, x.With(int64(quotient)))
				continue
			}
			y = in.k
			goto divide
		case opRemainder:
			if x = *r.at(in.b); x.Absorbs(in.k) && x.Bits() <= math.MaxUint32 {
				remainder, _ := bits.Mul64(in.aid*x.Bits(), in.k.Bits())
				x = x.With(int64(remainder))
				goto whole
			}
			y = in.k
			goto modulo
		case opBits:
			if x, y = *r.at(in.b), *r.at(in.c); x.IsLong() && y.IsLong() {
				n := x.Int64() ^ y.Int64()
				if Fast(in.mask) == FastAnd {
					n = x.Int64() & y.Int64()
				} else if Fast(in.mask) == FastOr {
					n = x.Int64() | y.Int64()
				}
				in = r.store(in, value.Long(n))
				continue
			}
		case opExtreme:
			if x, y = *r.at(in.b), *r.at(in.c); value.WidthOf(x, y).Whole() {
				if order(y.Int64() >= x.Int64(), y.Int64() > x.Int64()) == in.mask {
					x = y
				}
				in = r.store(in, x)
				continue
			}
		case opAbs:
			if x = *r.at(in.b); x.IsWhole() && x.Int64() > math.MinInt32 {
				in = r.store(in, x.With(max(x.Int64(), -x.Int64())))
				continue
			}

		case opCompareK:
			y = in.k
			goto compare
		case opCompare:
			y = *r.at(in.c)
			goto compare
		case opWithin:
			if x = *r.at(in.b); x.IsWhole() {
				goto within
			}
			y = in.k
			goto general
		case opIsWithin:
			if x = *r.at(in.b); x.IsWhole() {
				in = r.store(in, value.Bool(x.Bits()-in.aid <= in.span))
				continue
			}
			y = in.k
			goto general
		case opLess:
			if x, y = *r.at(in.b), *r.at(in.c); !value.WidthOf(x, y).Whole() {
				goto general
			} else if x.Int64() < y.Int64() {
				goto jump
			}
			in = in.skip()
			continue
		case opAtMost:
			if x, y = *r.at(in.b), *r.at(in.c); !value.WidthOf(x, y).Whole() {
				goto general
			} else if x.Int64() <= y.Int64() {
				goto jump
			}
			in = in.skip()
			continue
		case opIs:
			if x, y = *r.at(in.b), *r.at(in.c); !value.WidthOf(x, y).Whole() {
				goto general
			} else if x.Int64() == y.Int64() {
				goto jump
			}
			in = in.skip()
			continue
		case opIsNot:
			if x, y = *r.at(in.b), *r.at(in.c); !value.WidthOf(x, y).Whole() {
				goto general
			} else if x.Int64() != y.Int64() {
				goto jump
			}
			in = in.skip()
			continue
		case opEqualK:
			y = in.k
			goto equals
		case opEqual:
			y = *r.at(in.c)
			goto equals
		case opIsText:
			if x = *r.at(in.b); x.IsString() {
				if outcome = answer(x.Bits() == in.k.Bits() && value.Ends(x.Str()) == in.aid); outcome == less || x.Length() <= 8 {
					goto test
				}
				y = in.k
				goto equals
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
			} else if parent := x.ChildrenOf(); parent != nil {
				outcome = answer(parent.Len() > 0)
				goto test
			}

		case opFirst:
			if pair = r.at(in.b).Pair(); pair != nil {
				in = r.store(in, pair.First)
				continue
			}
		case opRest:
			if pair = r.at(in.b).Pair(); pair != nil {
				in = r.store(in, pair.Rest)
				continue
			}
		case opSplit:
			if pair = r.at(in.b).Pair(); pair != nil {
				goto split
			}
		case opLoopSplit:
			if pair = r.at(in.b).Pair(); pair == nil {
				in = in.skip()
				continue
			} else if fuel >= in.fuel {
				in, fuel = in.target, fuel-in.fuel
				goto split
			}
		case opCons:
			if t.Fuel = fuel; t.TryAlloc(value.PairSize) {
				in, r, fuel = t.cons(in, r)
				continue
			}
		case opPush:
			if q := asQueue(*r.at(in.b)); q != nil && len(q.items) < cap(q.items) {
				q.push(*r.at(in.c))
				in = r.store(in, *r.at(in.b))
				continue
			}
		case opAppend:
			x, y = *r.at(in.b), *r.at(in.c)
			if list := x.Vector(); list != nil && len(list.Items) < cap(list.Items) && !y.IsNil() && (in.mask == 0 || y.IsLeaf()) {
				list.Items = list.Items[:len(list.Items)+1]
				list.Items[len(list.Items)-1] = y
				in = r.store(in, x)
				continue
			}
		case opLookupK:
			y = in.k
			goto lookup
		case opLookup:
			if y = *r.at(in.c); isShortSymbol(y) {
				goto lookup
			}
		case opElement:
			if i, v := *r.at(in.b), r.at(in.c).Vector(); v != nil && i.IsLong() && i.Bits() < uint64(len(v.Items)) {
				in = r.store(in, v.Items[i.Bits()])
				continue
			}
		case opSetElement:
			x = *r.at(register(in.count))
			if i, v := *r.at(in.b), x.Vector(); v != nil && i.IsLong() && i.Bits() < uint64(len(v.Items)) {
				v.Items[i.Bits()].Set(*r.at(in.c))
				in = r.store(in, x)
				continue
			}
		case opItem:
			pair = r.at(in.b).Pair()
			for left := in.count; left > 0 && pair != nil; left-- {
				pair = pair.Rest.Pair()
			}
			if pair != nil {
				in = r.store(in, pair.First)
				continue
			}
		case opSlot:
			t.Fuel = fuel
			in = t.callSlot(in, r)
			goto resume
		case opBuild, opBuildInto:
			t.Fuel, t.base = fuel, r.index(t)
			in = t.buildFrom(in, r)
			goto resume
		case opNextChild:
			if child, intact := r.at(in.b).ChildAfter(*r.at(in.a)); child != nil {
				in = r.store(in, value.Match(child))
				continue
			} else if (intact || r.at(in.b).IsAbsent()) && fuel >= in.fuel {
				*r.at(in.a) = value.Absent()
				goto jump
			}
			fallthrough
		case opNext, opNextK:
			t.Fuel, t.base = fuel, r.index(t)
			in = t.next(in, r)
			goto resume

		case opJump:
			goto jump
		case opJumpTruth:
			if x = *r.at(in.b); x.IsBool() || x.IsNil() {
				if uint8(x.Bits()) == in.mask {
					goto jump
				}
				in = in.next()
				continue
			}
		case opJumpXTruth:
			if x = *r.at(in.b); flag(x.Bits() != 0 || !x.IsBool() && !x.IsNil()) == in.mask {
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
		case opCallee:
			in = r.store(in, t.closure.captured[in.count])
			fallthrough
		case opJumpClosure:
			if AsClosure(*r.at(in.b)) != nil {
				in = in.next()
			}
			goto jump
		case opLoopChild:
			if child, _ := r.at(in.b).ChildAfter(*r.at(in.a)); child != nil && fuel >= in.fuel {
				*r.at(in.a) = value.Match(child)
				in, fuel = in.target, fuel-in.fuel
				continue
			}
			fallthrough
		case opLoopNext:
			if fuel <= in.fuel {
				break
			} else if cursor := r.at(in.b).Cursor(); cursor == nil {
				if q := asQueue(*r.at(in.b)); q != nil && q.ready() {
					r.at(in.a).Set(q.take())
					goto jump
				}
			} else if n := cursor.NextSibling(); n != nil {
				*r.at(in.a) = value.Match(n)
				in, fuel = in.target, fuel-in.fuel-1
				continue
			} else if item, more := cursor.NextItem(); more {
				r.at(in.a).Set(item)
				in, fuel = in.target, fuel-in.fuel-1
				continue
			}
			in, fuel = in.target.at(-1), fuel-in.fuel
			continue

		case opCaptured:
			in = r.store(in, t.closure.captured[in.count])
			continue
		case opGetCell:
			if cell := r.at(in.b).Cell(); cell != nil {
				in = r.store(in, cell.Value)
				continue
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
					in = r.store(in, x)
					continue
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
			if n := r.at(in.b).Match(); n != nil {
				in = r.store(in, n.Value())
				continue
			} else if x = *r.at(in.b); x.IsLeaf() {
				in = r.store(in, x)
				continue
			}
		case opName:
			if n := r.at(in.b).Match(); n != nil {
				in = r.store(in, value.String(n.Name()))
				continue
			}
		case opCount:
			if parent := r.at(in.b).ChildrenOf(); parent != nil {
				in = r.store(in, value.Int(int32(parent.Len())))
				continue
			}
		case opChildren:
			if n := r.at(in.b).Match(); n != nil {
				in = r.store(in, value.ChildrenOf(n))
				continue
			}
		case opWalk:
			if x = *r.at(in.b); x.ChildrenOf() != nil {
				x = value.Stamped(x.ChildrenOf())
			} else if !x.IsAbsent() {
				break
			}
			in = r.store(in, x)
			continue
		case opRefer:
			if n := r.at(in.b).Match(); n != nil {
				in = r.store(in, value.Reference(n))
				continue
			}
		case opFollow:
			if n := r.at(in.b).Node(); n != nil {
				in = r.store(in, value.Match(n))
				continue
			}
		case opPlain:
			if x = *r.at(in.b); x.IsScalar() && in.mask == 0 || x.IsString() {
				in = r.store(in, x)
				continue
			}
		case opWrite:
			if n := r.at(in.b).Match(); n != nil && !n.Frozen() && fuel >= in.fuel {
				n.SetValue(*r.at(in.c))
				in, fuel = in.next(), fuel-in.fuel
				continue
			}
		case opChildAt:
			if n := r.at(in.b).Match(); n != nil && in.aid < uint64(n.Len()) && fuel >= in.fuel {
				found = n.First()
				for range in.aid {
					found = found.Next()
				}
				goto child
			}
			goto otherwise
		case opChildK:
			if n := r.at(in.b).Match(); n == nil || fuel < in.fuel {
				goto otherwise
			} else if n.IsNarrow() {
				found = nil
				for child := n.First(); child != nil; child = child.Next() {
					if child.NameKey() == in.aid {
						if found != nil {
							goto otherwise
						} else if found = child; n.Distinct() {
							break
						}
					}
				}
				if in.k.Length() <= value.KeyBytes || found == nil || found.Spells(&in.k) {
					goto child
				}
			}
			fallthrough
		case opChild:
			if found, in, r, fuel, outcome = t.lookUpChild(in, r, fuel); outcome != 0 {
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
		case opReturnK:
			x = in.k
			goto leave
		case opReturn:
			x = *r.at(in.b)
			goto leave
		case opPassKnown:
			in = r.store(in, *r.at(in.b))
			fallthrough
		case opInvoke:
			callee = in.callee
			goto call
		case opPass:
			in = r.store(in, *r.at(in.b))
			fallthrough
		case opCall:
			x = *r.at(in.b)
			if callee = AsClosure(x); callee != nil {
				r.at(in.c).Set(x)
				goto call
			}
		case opPassOn:
			in = r.store(in, *r.at(in.b))
			fallthrough
		case opTailCall:
			if callee = AsClosure(*r.at(in.b)); callee != nil {
				f := callee.function
				left := fuel + in.fuel - f.cost
				if f.params != in.count || left < 0 || !r.fits(t, f) {
					break
				}
				r.at(0).Set(*r.at(in.b))
				for i := registerAt(1); i < registerAt(in.count); i += registerAt(1) {
					r.at(i).Set(*r.at(in.c + i))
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

	add:
		x = *r.at(in.b)
		if w := value.WidthOf(x, y); w == value.Longs {
			if n, ok := value.AddInt64(x.Int64(), y.Int64()); ok {
				in = r.store(in, value.Long(n))
				continue
			}
		} else if n := x.Int64() + y.Int64(); w == value.Ints && n == int64(int32(n)) {
			in = r.store(in, x.With(n))
			continue
		} else if x.IsDouble() && value.SameTag(x, y) {
			in = r.store(in, value.Double(x.Float64()+y.Float64()))
			continue
		}
		in, r, fuel, x = addOthers(in, r, fuel, x, y)
		goto computed

	subtract:
		x = *r.at(in.b)
		if w := value.WidthOf(x, y); w.Whole() {
			if n, ok := value.SubInt64(x.Int64(), y.Int64()); ok && w.Fits(n) {
				in = r.store(in, w.Value(n))
				continue
			}
		} else if x.IsDouble() && value.SameTag(x, y) {
			in = r.store(in, value.Double(x.Float64()-y.Float64()))
			continue
		}
		in, r, fuel, x = subtractOthers(in, r, fuel, x, y)
		goto computed

	multiply:
		if x = *r.at(in.b); x.IsDouble() && value.SameTag(x, y) {
			in = r.store(in, value.Double(x.Float64()*y.Float64()))
			continue
		} else if n := x.Int64() * y.Int64(); x.Bits()|y.Bits() <= math.MaxInt32 {
			if w := value.WidthOf(x, y); w.Whole() && w.Fits(n) {
				in = r.store(in, w.Value(n))
				continue
			} else if scale, ok := value.ProductScale(x, y); ok && scale <= shortScale && !w.Whole() {
				in = r.store(in, value.NarrowDecimal(n, scale))
				continue
			}
		}
		in, r, fuel, x = multiplyOthers(in, r, fuel, x, y)

	computed:
		if x.IsNil() {
			goto slow
		}
		in = r.store(in, x)
		continue

	divide:
		x = *r.at(in.b)
		if w := value.WidthOf(x, y); w.Whole() {
			if y.Int64() > 0 {
				in = r.store(in, w.Value(x.Int64()/y.Int64()))
				continue
			}
		} else if x.IsReal() && y.IsReal() {
			in = r.store(in, value.Double(x.Real()/y.Real()))
			continue
		}
		goto slow

	modulo:
		x = *r.at(in.b)
		if w := value.WidthOf(x, y); w.Whole() && y.Int64() > 0 {
			in = r.store(in, w.Value(x.Int64()%y.Int64()))
			continue
		}
		goto slow

	whole:
		// A whole number is often tested at once, and that needs no dispatch.
		if !in.tested {
			in = r.store(in, x)
			continue
		}
		if in = r.store(in, x); in.op != opWithin {
			if y = *r.at(in.c); y.IsWhole() && x.Int64() < y.Int64() {
				goto jump
			}
			continue
		}

	within:
		if x.Bits()-in.aid <= in.span {
			goto jump
		}
		in = in.skip()
		continue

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
		} else if outcome, in, r, fuel = t.compareOthers(in, r, fuel, x, y); outcome == 0 {
			goto slow
		}

	test:
		if in.target == nil {
			in = r.store(in, value.Bool(outcome&in.mask != 0))
			continue
		}
		if outcome&in.mask == 0 {
			in = in.skip()
			continue
		}

	jump:
		if fuel >= in.fuel {
			in, fuel = in.target, fuel-in.fuel
			continue
		}
		goto slow

	split:
		r.at(in.a).Set(pair.First)
		*r.at(in.b) = pair.Rest
		in = in.skip()
		continue

	child:
		if found != nil && in.mask == wantValue {
			r.at(in.a).Set(found.Value())
		} else if found == nil && in.fuel == 0 {
			goto otherwise
		} else if in.mask == wantValue {
			r.at(in.a).Set(value.Value{})
		} else if found != nil && in.mask == wantChildren {
			*r.at(in.a) = value.ChildrenOf(found)
		} else {
			*r.at(in.a) = value.Match(found)
		}
		in, fuel = in.target, fuel-in.fuel
		continue

	otherwise:
		in = in.at(in.count)
		continue

	lookup:
		{
			x = *r.at(in.b)
			entry, passed := x.Entry(y.Bits())
			for ; entry == nil && !x.IsNil(); x, passed = pair.Rest, passed+1 {
				if pair = x.Pair(); pair == nil || pair.First.Pair() == nil {
					goto slow
				} else if first := pair.First.Pair(); first.First.Bits() == y.Bits() {
					entry = first
					break
				}
			}
			if entry != nil {
				if x, passed = entry.Rest, passed+1; entry.First != y {
					goto slow
				}
			}
			if fuel < passed*LookupCost {
				goto slow
			} else if fuel -= passed * LookupCost; in.mask != 0 {
				x = value.Bool(entry != nil)
			}
			in = r.store(in, x)
			continue
		}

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
			f, next, depth := callee.function, r.shift(in.c), t.depth
			if f.params != in.count || fuel < f.cost || !next.fits(t, f) || uint(depth) >= uint(len(t.frames)) {
				goto slow
			}
			t.frames[depth] = frame{in, t.closure}
			t.closure, t.depth = callee, depth+1
			// Going by the linker's guess lets the processor start on the callee before it has found it.
			if r, fuel = next, fuel-f.cost; f == in.callee.function {
				in = in.target
				continue
			}
			in = f.entry
			continue
		}

	leave:
		if fuel += in.fuel; t == nil {
			return x, fuel, nil
		} else if waiting := &t.frames[t.depth-1]; waiting.call == nil {
			return x, fuel, nil
		} else if waiting.call.op < opCall {
			fuel -= in.fuel
			goto slow
		} else {
			in, t.closure = waiting.call, waiting.closure
			t.depth--
			r = r.unshift(in.c)
			in = r.store(in, x)
		}
	}
}

func answer(yes bool) uint8 { return less + flag(yes) }

func order(atLeast, more bool) uint8 { return less + flag(atLeast) + 2*flag(more) }

func isShortSymbol(v value.Value) bool { return v.IsSymbol() && v.Length() < ShortText }
