package main

import (
	"maps"
	"slices"

	"github.com/xlc-vm/xlc/bench/engine"
)

func loanSchedule(in engine.Input) (digest int) {
	type instalment struct{ month, interest, left int }
	for k := range in.N {
		var rows []instalment
		for balance := 100000 + k; balance > 0; {
			interest := balance / 100
			balance = max(0, balance+interest-2600)
			rows = append(rows, instalment{len(rows) + 1, interest, balance})
		}
		for _, r := range rows {
			digest += r.interest + r.month + r.left%10
		}
	}
	return digest
}

func stateMachine(in engine.Input) (digest int) {
	transitions := map[string]map[string]string{
		"new":     {"pay": "paid", "cancel": "cancelled"},
		"paid":    {"ship": "shipped", "refund": "cancelled"},
		"shipped": {"deliver": "done"},
	}
	type entry struct{ kind, text string }
	for range in.N {
		state, history := "new", []entry{}
		for _, event := range []string{"pay", "deliver", "ship", "refund", "deliver"} {
			if next, ok := transitions[state][event]; ok {
				state, history = next, append(history, entry{"moved", next})
			} else {
				history = append(history, entry{"refused", event + " while " + state})
			}
		}
		for _, e := range history {
			if e.kind == "refused" {
				digest += len(e.text)
			}
		}
		digest += len(history)
	}
	return digest
}

func wordFrequency(in engine.Input) (digest int) {
	counts := map[string]int{}
	for _, word := range in.Words {
		if word != "a" && word != "and" {
			counts[word]++
		}
	}
	for _, count := range slices.Backward(slices.Sorted(maps.Values(counts))) {
		digest = mix(digest, count)
	}
	return digest
}

func queens(in engine.Input) int {
	var found [][]int
	var solve func(board []int)
	solve = func(board []int) {
		if len(board) == in.N {
			found = append(found, slices.Clone(board))
			return
		}
		for column := range in.N {
			if safe(column, board) {
				solve(append(board, column))
			}
		}
	}
	solve(make([]int, 0, in.N))
	return len(found)
}

func safe(column int, board []int) bool {
	for row, other := range slices.Backward(board) {
		if gap := len(board) - row; other == column || other == column+gap || other == column-gap {
			return false
		}
	}
	return true
}

type tree struct {
	key         int
	left, right *tree
}

func (t *tree) add(key int) *tree {
	switch {
	case t == nil:
		return &tree{key: key}
	case key < t.key:
		return &tree{t.key, t.left.add(key), t.right}
	case key > t.key:
		return &tree{t.key, t.left, t.right.add(key)}
	}
	return t
}

func (t *tree) inOrder(keys []int) []int {
	if t == nil {
		return keys
	}
	return t.right.inOrder(append(t.left.inOrder(keys), t.key))
}

func (t *tree) height() int {
	if t == nil {
		return 0
	}
	return 1 + max(t.left.height(), t.right.height())
}

func searchTree(in engine.Input) int {
	var t *tree
	for _, key := range in.Numbers {
		t = t.add(key)
	}
	digest := t.height()
	for _, key := range t.inOrder(nil) {
		digest = mix(digest, key)
	}
	return digest
}

type (
	form      = []any
	procedure = func(values []any) any
	binding   struct {
		name  string
		value any
		outer *binding
	}
)

func (env *binding) run(x any) any {
	switch x := x.(type) {
	case string:
		for env.name != x {
			env = env.outer
		}
		return env.value
	case form:
		return env.runForm(x)
	}
	return x
}

func (env *binding) runForm(x form) any {
	switch x[0] {
	case "when-else":
		if env.run(x[1]).(bool) {
			return env.run(x[2])
		}
		return env.run(x[3])
	case "with":
		return (&binding{x[1].(string), env.run(x[2]), env}).run(x[3])
	case "lambda":
		return func(values []any) any {
			inner := env
			for i, name := range x[1].(form) {
				inner = &binding{name.(string), values[i], inner}
			}
			return inner.run(x[2])
		}
	}
	return env.run(x[0]).(procedure)(transform(x[1:], env.run))
}

func interpreter(in engine.Input) int {
	env := &binding{"size", in.N, nil}
	env = &binding{"less", func(v []any) any { return v[0].(int) < v[1].(int) }, env}
	env = &binding{"sub", func(v []any) any { return v[0].(int) - v[1].(int) }, env}
	env = &binding{"add", func(v []any) any { return v[0].(int) + v[1].(int) }, env}
	sum := form{"add", form{"f", "f", form{"sub", "n", 1}}, form{"f", "f", form{"sub", "n", 2}}}
	body := form{"when-else", form{"less", "n", 2}, "n", sum}
	return env.run(form{"with", "f", form{"lambda", form{"f", "n"}, body}, form{"f", "f", "size"}}).(int)
}
