package base_test

import (
	"context"
	"fmt"
	"slices"

	"github.com/xlc-vm/xlc/base"
)

func ExampleSession() {
	session, ctx := must(base.New(base.Allow("@pure"))).Session(base.XLang), context.Background()
	must(session.Eval(ctx, `(def total 0) (def add! (fn (self n) (set! total (+ total n))))`))
	must(session.Eval(ctx, `(add! 40)`))
	fmt.Println(must(session.Call(ctx, "add!", 2)).Value())
	// Output: 42 <nil>
}

func ExampleSession_Call() {
	session, ctx := must(base.New(base.Allow("@pure"))).Session(base.Hyperlambda), context.Background()
	must(session.Eval(ctx, `
slots.create:label
   strings.to-upper:x:@.arguments/*/sku
   return:x:-`))
	fmt.Println(must(session.Call(ctx, "label", Item{SKU: "mug"})).Value())
	// Output: MUG <nil>
}

func ExampleSession_Child() {
	parent, ctx := must(base.New(base.Allow("@pure"))).Session(base.XLang), context.Background()
	shout := must(parent.Eval(ctx, `(fn (self text) (Str append text "!"))`))

	// The child has no names but the one that it is lent, which runs with its parent's vocabulary.
	child := must(parent.Child(base.Allow()))
	fmt.Println(child.Set("shout", shout.Raw()))
	fmt.Println(must(child.Eval(ctx, `(shout "hi")`)).Value())
	_, err := child.Eval(ctx, `(Str append "hi" "!")`)
	fmt.Println(base.Diagnostics(err)[0].Kind)
	// Output:
	// <nil>
	// hi! <nil>
	// capability
}

func ExampleSession_DefineType() {
	session, ctx := must(base.New(base.Allow("@pure"))).Session(base.XLang), context.Background()
	var money *base.Type
	money = must(session.DefineType("MONEY", base.Handlers{
		Write: func(cents int) string { return fmt.Sprintf("$%d.%02d", cents/100, cents%100) },
		Ops:   map[string]any{"+": func(a, b int) (base.Value, error) { return money.New(a + b) }},
	}))
	fmt.Println(session.Set("cents", func(n int) (base.Value, error) { return money.New(n) }))

	sum := must(session.Eval(ctx, `(+ (cents 199) (cents 250))`))
	fmt.Println(must(sum.Text()), must(sum.Value()))
	// Output:
	// <nil>
	// $4.49 449
}

func ExampleSession_Types() {
	session := must(base.New(base.Allow("@pure"))).Session(base.XLang)
	must(session.Eval(context.Background(), `(Type make "POINT" (list (pair 'write (fn (self p) 0))))`))

	point := session.Types()[0]
	fmt.Println(point.Name(), slices.Contains(point.Fields(), "type-write"))
	fmt.Println(must(point.Cell("type-write")).Text())
	fmt.Println(slices.Contains(session.Fields(), "line"))
	fmt.Println(must(session.Cell("line")).Text())
	// Output:
	// POINT true
	// #<fn> <nil>
	// true
	// (1) <nil>
}
