package base_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/xlc-vm/xlc/base"
	"github.com/xlc-vm/xlc/bytecode/value"
)

func ExampleBind() {
	errUnknown := errors.New("no such product")
	find := func(_ context.Context, sku string) (Item, error) {
		if sku != "mug" {
			return Item{}, errUnknown
		}
		return Item{SKU: sku, Quantity: 40}, nil
	}
	b := must(base.New(base.Allow("@pure"), base.Bind("find", find), base.Bind("reserved", 4)))
	ctx := context.Background()

	fmt.Println(must(b.Eval(ctx, "a.x", `(- (Assoc get 'quantity (find "mug")) reserved)`, nil)).Value())
	fmt.Println(must(b.Eval(ctx, "a.hl", "find:mug\nmath.subtract:x:@find/*/quantity\n   reserved\nreturn:x:-", nil)).Value())

	_, err := b.Eval(ctx, "b.x", `(find "spoon")`, nil)
	fmt.Println(errors.Is(err, errUnknown))
	_, err = b.Eval(ctx, "c.x", `(find 7)`, nil)
	fmt.Println(base.Diagnostics(err)[0].Message)
	// Output:
	// 36 <nil>
	// 36 <nil>
	// true
	// argument 1 of find: expected string but got the long 7
}

func ExampleBind_callback() {
	firstItem := func(wanted func(Item) (bool, error)) (*Item, error) {
		for _, item := range []Item{{"kettle", 0}, {"mug", 40}} {
			if ok, err := wanted(item); ok || err != nil {
				return &item, err
			}
		}
		return nil, nil
	}
	b := must(base.New(base.Allow("@pure"), base.Bind("first-item", firstItem)))
	result := must(b.Eval(context.Background(), "a.x", `(first-item (fn (self item) (> (Assoc get 'quantity item) 0)))`, nil))
	fmt.Println(result.Value())
	// Output: map[quantity:40 sku:mug] <nil>
}

func ExampleAlloc() {
	pad := func(ctx context.Context, width uint32) (string, error) {
		if err := base.Alloc(ctx, int(width)); err != nil {
			return "", err
		}
		return strings.Repeat(" ", int(width)), nil
	}
	b := must(base.New(base.Bind("pad", pad), base.Memory(1<<20)))
	_, err := b.Eval(context.Background(), "a.hl", "pad:2000000000", nil)
	fmt.Println(err)
	// Output: a.hl:1:1: the memory limit of 1048576 bytes was reached
}

func ExampleFunc() {
	anyNull := func(call base.Call, args []base.Value) (base.Value, error) {
		return value.Bool(slices.ContainsFunc(args, base.Value.IsNil)), call.Spend(len(args))
	}
	b := must(base.New(base.Bind("any-null?", anyNull)))
	fmt.Println(must(b.Eval(context.Background(), "a.x", `(any-null? 1 () "c")`, nil)).Bool())
	// Output: true
}

func ExamplePanicError() {
	b := must(base.New(base.Bind("item", func(i int) string { return []string{"mug"}[i] })))
	_, err := b.Eval(context.Background(), "a.hl", "item:int:3", nil)
	var panicked *base.PanicError
	fmt.Println(errors.As(err, &panicked), err)
	// Output: true a.hl:1:1: the bound function item panicked: runtime error: index out of range [3] with length 1
}
