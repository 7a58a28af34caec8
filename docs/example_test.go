package docs_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"time"

	"github.com/xlc-vm/xlc/base"
)

func check(err error) {
	if err != nil {
		log.Panic(err)
	}
}

func Example_readme() {
	ctx := context.Background()

	discount := func(total float64) float64 { return total / 10 }
	b, err := base.New(base.Allow("if", ">", "let", "lit", "Assoc.get"), base.Bind("discount", discount))
	check(err)
	rule, err := b.Compile("rule.x", `
		(let ((total (Assoc get 'total arguments)))
		  (if (> total 100) (discount total) 0))`)
	check(err) // a script that names any other slot is refused here
	result, err := rule.Run(ctx, map[string]any{"total": 125})
	check(err)
	fmt.Println(result.Value()) // 12.5 <nil>

	// Output: 12.5 <nil>
}

func Example_embedding() {
	type Order struct {
		Total float64 `json:"total"`
	}
	ctx, order := context.Background(), &Order{Total: 125}
	discount := func(total float64) float64 { return total / 10 }
	source := "discount:x:@.arguments/*/total\nreturn:x:-"

	b, err := base.New(base.Allow("if", "mt", "return"), base.Bind("discount", discount))
	check(err)
	rule, err := b.Compile("rule.hl", source) // refused here if it names any other slot
	check(err)
	result, err := rule.Run(ctx, order) // a struct, a map, a slice or JSON
	check(err)
	amount, err := base.As[float64](result)

	fmt.Println(amount, err)
	// Output: 12.5 <nil>
}

func Example_bind() {
	type Item struct {
		Name string `json:"name"`
	}
	catalogue := map[string]Item{"mug": {Name: "Blue mug"}}

	find := base.Bind("find", func(ctx context.Context, sku string) (Item, error) {
		if item, ok := catalogue[sku]; ok {
			return item, nil
		}
		return Item{}, fmt.Errorf("no item %q", sku)
	})

	b, err := base.New(base.Allow("@pure"), find)
	check(err)
	for _, script := range [][2]string{
		{"find.x", `(Assoc get 'name (find "mug"))`},
		{"find.hl", "find:mug\nreturn:x:-/*/name"},
	} {
		result, err := b.Eval(context.Background(), script[0], script[1], nil)
		check(err)
		fmt.Println(result.Value())
	}
	// Output:
	// Blue mug <nil>
	// Blue mug <nil>
}

func Example_sandboxing() {
	host, err := base.New(base.Allow("@pure"), base.Timeout(time.Second))
	check(err)
	tenant, err := host.Child(base.Allow("math.*", "get-value", "return"), base.Fuel(10_000))
	check(err)
	_, err = tenant.Compile("rule.hl", "while:bool:true")
	if refusal, ok := errors.AsType[*base.CapabilityError](err); ok {
		fmt.Println(refusal.Message) // the slot "while" is not granted
	}

	// Output: the slot "while" is not granted
}
