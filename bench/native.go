package main

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/xlc-vm/xlc/bench/engine"
)

// native has the workloads in plain Go, by name. A workload need not be here.
var native = map[string]func(engine.Input) int{
	"recursion":  func(in engine.Input) int { return fib(in.N) },
	"loop":       loop,
	"floats":     floats,
	"closures":   closures,
	"strings":    joinAndSplit,
	"filter-sum": filterSum,
	"grouping":   grouping,
	"sorting":    sorting,
	"host-calls": hostCalls,
	"throw":      throw,
	"pricing":    pricing,
	"sandbox":    func(in engine.Input) int { return fib(in.N) },

	"loan-schedule":  loanSchedule,
	"state-machine":  stateMachine,
	"word-frequency": wordFrequency,
	"queens":         queens,
	"search-tree":    searchTree,
	"interpreter":    interpreter,
}

// mix folds a number into a digest that depends on the order.
func mix(digest, x int) int { return (digest*31 + x) % 1000003 }

func fib(n int) int {
	if n < 2 {
		return n
	}
	return fib(n-1) + fib(n-2)
}

func loop(in engine.Input) (sum int) {
	for i := range in.N {
		switch {
		case i%3 == 0:
			sum += i % 7
		case i%5 == 0:
			sum -= 2
		default:
			sum++
		}
	}
	return sum
}

func floats(in engine.Input) (steps int) {
	// The conversions keep the compiler from fusing a multiplication with an addition, which would round differently.
	for row := range in.N {
		ci := float64(row)*2/float64(in.N) - 1
		for column := range 60 {
			cr := float64(float64(column)*0.05) - 2
			x, y, i := 0.0, 0.0, 0
			for ; i < 50 && float64(x*x)+float64(y*y) <= 4; i++ {
				x, y = float64(x*x)-float64(y*y)+cr, float64(2*x*y)+ci
			}
			steps += i
		}
	}
	return steps
}

func closures(in engine.Input) (total int) {
	for k := range in.N {
		shifted := transform(in.Numbers, func(x int) int { return x*2 + k })
		for _, x := range slices.DeleteFunc(shifted, func(x int) bool { return x%3 != 0 }) {
			total += x
		}
	}
	return total
}

func transform[A, B any](items []A, f func(A) B) []B {
	out := make([]B, len(items))
	for i, item := range items {
		out[i] = f(item)
	}
	return out
}

func joinAndSplit(in engine.Input) (total int) {
	for k := range in.N {
		line := strings.Join(transform(in.Numbers, func(x int) string { return "item-" + strconv.Itoa(x+k) }), ",")
		for _, piece := range strings.Split(line, ",") {
			total += len(piece)
		}
	}
	return total
}

func filterSum(in engine.Input) (total int) {
	for k := range in.N {
		floor := k % 100 * 5
		for _, r := range in.Records {
			if r.Paid && r.Price > floor {
				total += r.Price * r.Quantity
			}
		}
	}
	return total
}

func grouping(in engine.Input) (digest int) {
	type line struct{ id, amount int }
	groups := map[string][]line{}
	for _, r := range in.Records {
		groups[r.Region] = append(groups[r.Region], line{r.ID, r.Price * r.Quantity})
	}
	for _, lines := range groups {
		sum := 0
		for _, l := range lines {
			sum += l.amount + l.id%2
		}
		digest += sum % 997 * len(lines)
	}
	return digest
}

func sorting(in engine.Input) (digest int) {
	sorted := slices.Clone(in.Records)
	slices.SortFunc(sorted, func(a, b *engine.Record) int { return cmp.Compare(a.Rank, b.Rank) })
	for _, r := range sorted {
		digest = mix(digest, r.ID)
	}
	return digest
}

func hostCalls(in engine.Input) (total int) {
	for i := range in.N {
		total += int(engine.Fee(int64(i), 15))
	}
	return total
}

var errRefused = errors.New("refused")

func check(i int) (int, error) {
	if i%4 == 0 {
		return 0, errRefused
	}
	return i % 10, nil
}

func throw(in engine.Input) (total int) {
	for i := range in.N {
		if x, err := check(i); err != nil {
			total += len(err.Error())
		} else {
			total += x
		}
	}
	return total
}

func pricing(in engine.Input) (total int) {
	for range in.N {
		for _, r := range in.Records {
			amount := r.Price * r.Quantity
			if r.Quantity >= 10 {
				amount = amount * 90 / 100
			}
			total += amount + amount*825/10000
		}
	}
	return total
}
