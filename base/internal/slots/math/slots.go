// Package math holds Hyperlambda's math.* slots.
package math

import (
	"math"

	"github.com/xlc-vm/xlc/bytecode"
	"github.com/xlc-vm/xlc/bytecode/value"
	"github.com/xlc-vm/xlc/vm"
)

// Slots returns the slots.
func Slots() []vm.Slot {
	magnitude := unary("math.abs", 2, value.Abs, "The magnitude of a number.")
	magnitude.Fast = vm.FastAbs
	adds := folding("math.add", vm.FastAdd, sum, "Adds numbers, or a time to a date or a time. Joins text.")
	adds.Aliases = []string{"math.sum"}
	return []vm.Slot{
		adds,
		folding("math.subtract", vm.FastSubtract, fold(value.Subtract), "Takes the other operands from the first."),
		folding("math.multiply", vm.FastMultiply, fold(value.Multiply), "Multiplies numbers, or a time by a number."),
		folding("math.divide", vm.FastDivide, fold(value.Divide), "Divides the first operand; integers truncate."),
		folding("math.modulo", vm.FastModulo, fold(value.Modulo), "The remainder, which has the dividend's sign."),
		folding("math.average", vm.NotFast, average, "The sum divided by the number of operands."),
		folding("math.min", vm.FastMin, extreme(-1), "The least of some numbers, dates, times or guids."),
		folding("math.max", vm.FastMax, extreme(1), "The greatest of some numbers, dates, times or guids."),
		stepping("math.increment", vm.FastAdd, value.Add, "Adds 1, or the child's value, to each match."),
		stepping("math.decrement", vm.FastSubtract, value.Subtract, "Takes 1, or the child's value, from each match."),
		magnitude,
		unary("math.round", 2, rounding(value.ToEven), "The nearest whole number, with ties to even."),
		unary("math.ceil", 2, rounding(value.Ceiling), "The nearest whole number that is not smaller."),
		unary("math.floor", 2, rounding(value.Floor), "The nearest whole number that is not larger."),
		unary("math.sqrt", 4, ofDouble(math.Sqrt), "The square root, as a double."),
		unary("math.sin", 12, ofDouble(math.Sin), "The sine of an angle in radians."),
		unary("math.cos", 12, ofDouble(math.Cos), "The cosine of an angle in radians."),
		{
			Signature: bytecode.Signature{
				Name: "math.dot", Group: "pure", Min: 2, Max: 2,
				Subject: bytecode.NoSubject, Runs: true, Children: bytecode.Tree, Clears: true,
			},
			Func: dot, Help: "The dot product of the children of its two children.",
		},
		{
			Signature: bytecode.Signature{
				Name: "math.random", Group: "random", Max: 2, Subject: bytecode.NoSubject, Children: bytecode.Listed,
			},
			Cost: 30, Func: random, Help: "A random double below 1, an int below max, or an int from min up to max.",
		},
	}
}

// folding describes a slot whose operands are its own value, if it has one, and its children.
func folding(name string, fast vm.Fast, f vm.Func, help string) vm.Slot {
	return vm.Slot{
		Signature: bytecode.Signature{
			Name: name, Group: "pure", Max: bytecode.Many,
			Subject: bytecode.FirstOperand, Runs: true, Children: bytecode.Listed, Clears: true,
		},
		Fast: fast, Func: f, Help: help,
	}
}

// stepping describes a slot that changes each of its matches by a step.
func stepping(name string, fast vm.Fast, op operation, help string) vm.Slot {
	slot := folding(name, fast, step(op), help)
	slot.Subject, slot.Result, slot.Implied = bytecode.MatchedNodes, bytecode.Updates, value.Int(1)
	return slot
}

// unary describes a slot that takes only its subject.
//
//go:noinline // or Go would inline nothing into the closure
func unary(name string, cost int, f function, help string) vm.Slot {
	return vm.Slot{
		Signature: bytecode.Signature{Name: name, Group: "pure", Subject: bytecode.Resolved},
		Cost:      cost, Help: help,
		Func: func(t *vm.Thread, args []value.Value) (value.Value, error) {
			if args[0].IsWideDecimal() {
				if err := payForWide(t); err != nil {
					return value.Nil, err
				}
			}
			return f(args[0])
		},
	}
}
