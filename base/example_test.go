package base_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"sync"

	"github.com/xlc-vm/xlc/base"
)

// must keeps the examples short. Real code handles its errors.
func must[T any](x T, err error) T {
	if err != nil {
		log.Panic(err)
	}
	return x
}

type Order struct {
	Customer string  `json:"customer"`
	Total    float64 `json:"total"`
	Items    []Item  `json:"items"`
}

type Item struct {
	SKU      string `json:"sku"`
	Quantity int    `json:"quantity"`
}

func Example() {
	discount := func(total float64) float64 { return total / 10 }
	b, err := base.New(base.Allow("if", "mt", "return"), base.Bind("discount", discount))
	if err != nil {
		log.Fatal(err)
	}
	rule, err := b.Compile("rule.hl", `
if
   mt:x:@.arguments/*/total
      .:int:100
   .lambda
      discount:x:@.arguments/*/total
      return:x:-
return:int:0
`)
	if err != nil {
		log.Fatal(err)
	}
	result, err := rule.Run(context.Background(), Order{Total: 125})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Value())
	// Output: 12.5 <nil>
}

func ExampleProgram_Run() {
	b := must(base.New(base.Allow("@pure")))
	rule := must(b.Compile("rule.x", `(> (Assoc get 'total arguments) 100)`))
	for _, input := range []any{
		&Order{Total: 125},
		map[string]any{"total": 80},
		base.JSON(`{"total": 100.5, "note": "not converted, since the script does not read it"}`),
	} {
		fmt.Println(must(rule.Run(context.Background(), input)).Bool())
	}
	// Output:
	// true
	// false
	// true
}

func ExampleProgram_Run_goroutines() {
	square := must(must(base.New(base.Allow("*"))).Compile("square.x", `(* arguments arguments)`))
	squares := make([]int, 5)
	var all sync.WaitGroup
	for i := range squares {
		all.Go(func() { squares[i] = must(base.As[int](must(square.Run(context.Background(), i)))) })
	}
	all.Wait()
	fmt.Println(squares)
	// Output: [0 1 4 9 16]
}

func ExampleProgram_Prepare() {
	count := must(must(base.New(base.Allow("@pure"))).Compile("count.hl", "get-count:x:@.arguments/*\nreturn:x:-"))
	items := must(count.Prepare(make([]Item, 1000)))
	for range 2 {
		fmt.Println(must(count.Run(context.Background(), items)).Value())
	}
	// Output:
	// 1000 <nil>
	// 1000 <nil>
}

func ExampleProgram_Needs() {
	b := must(base.New(base.Allow("@pure")))
	program := must(b.Compile("double.hl", "math.multiply:x:@.arguments/*/n\n   .:int:2\nreturn:x:-"))
	fmt.Println(program.Needs(), program.Dynamic())
	fmt.Println(program.Fields())
	// Output:
	// [math.multiply return] false
	// [n] false
}

func ExampleResult() {
	b := must(base.New(base.Allow("return")))
	result := must(b.Eval(context.Background(), "item.hl", "return\n   sku:mug\n   quantity:int:2", nil))

	fmt.Printf("%+v\n", must(base.As[Item](result)))
	fmt.Println(must(result.Value()))
	fmt.Printf("%s\n", must(result.JSON()))
	fmt.Print(must(result.Text()))
	// Output:
	// {SKU:mug Quantity:2}
	// map[quantity:2 sku:mug]
	// {"sku":"mug","quantity":2}
	// sku:mug
	// quantity:int:2
}

func ExampleResult_Usage() {
	program := must(must(base.New(base.Allow("@pure"))).Compile("range.x", `(List range 0 arguments)`))
	small, large := must(program.Run(context.Background(), 10)), must(program.Run(context.Background(), 10_000))
	fmt.Println(large.Usage().Fuel > 10*small.Usage().Fuel, large.Usage().Memory > 10*small.Usage().Memory)
	// Output: true true
}

func ExampleBase_Load() {
	builder := must(base.New(base.Allow("return"), base.Extern("greet")))
	xlb := must(must(builder.Compile("hello.hl", "greet:Ada\nreturn:x:-")).Bytes())

	host := must(base.New(base.Allow("return"), base.Bind("greet", func(name string) string { return "Hello, " + name })))
	fmt.Println(must(must(host.Load(xlb)).Run(context.Background(), nil)).Value())

	_, err := must(base.New(base.Allow("return"))).Load(xlb)
	fmt.Println(err)
	// Output:
	// Hello, Ada <nil>
	// hello.hl:1:1: unknown slot "greet"
}

func ExampleBase_CompileTree() {
	typed := "anything: at all\nreturn:no"
	rule := must(must(base.New(base.Allow("eq", "return"))).CompileTree("rule",
		base.Node{Name: "eq", Value: base.Expression("@.arguments/*/customer"), Children: []base.Node{
			{Name: ".", Value: typed},
		}},
		base.Node{Name: "return", Value: base.Expression("-")},
	))
	fmt.Println(must(rule.Run(context.Background(), Order{Customer: typed})).Bool())
	// Output: true
}

func ExampleBase_CompileForms() {
	sum := must(must(base.New(base.Allow("+"))).CompileForms("sum", []any{base.Symbol("+"), 40, base.Symbol("arguments")}))
	fmt.Println(must(sum.Run(context.Background(), 2)).Value())
	// Output: 42 <nil>
}

func ExampleBase_Child() {
	parent := must(base.New(base.Allow("@pure"), base.Fuel(1000)))
	child := must(parent.Child(base.Allow("math.*", "return", "log.info"), base.Fuel(1_000_000)))

	fmt.Println(child.Limits().Fuel)
	_, err := child.Compile("child.hl", "math.add:int:1\n   .:int:1\nstrings.to-upper:a\nlog.info:a")
	fmt.Println(err)
	// Output:
	// 1000
	// child.hl:3:1: the slot "strings.to-upper" is not granted; the host can grant it with base.Allow("strings.to-upper")
	// child.hl:4:1: the slot "log.info" is not granted; the host can grant it with base.Allow("log.info")
}

func ExampleSyntaxError() {
	_, err := must(base.New()).Compile("rule.hl", ".a\n  .b")
	var syntax *base.SyntaxError
	if errors.As(err, &syntax) {
		fmt.Printf("line %d: %q\n", syntax.Line, syntax.Text)
	}
	// Output: line 2: "  .b"
}

func ExampleCapabilityError() {
	_, err := must(base.New(base.Allow("@pure"))).Compile("rule.hl", "io.file.load:/etc/passwd\nretrun:x:-")
	var capability *base.CapabilityError
	if errors.As(err, &capability) {
		for _, refused := range capability.Refused {
			fmt.Print(refused.Report())
		}
	}
	// Output:
	// rule.hl:1:1: the slot "io.file.load" is not granted
	//   io.file.load:/etc/passwd
	//   ^
	//   the host can grant it with base.AllowRead
	// rule.hl:2:1: unknown slot "retrun"
	//   retrun:x:-
	//   ^
	//   did you mean "return"?
}

func ExampleScriptError() {
	_, err := must(base.New(base.Allow("@pure"))).Eval(context.Background(), "check.x", `
(def check (fn (self n) (if (< n 0) (error "negative") n)))
(+ 1 (check arguments))`, -1)
	var failure *base.ScriptError
	if errors.As(err, &failure) {
		fmt.Println(failure.Message)
		for _, frame := range failure.Stack {
			fmt.Println("on line", frame.Line)
		}
	}
	// Output:
	// negative
	// on line 2
	// on line 3
}

func ExampleLimitError() {
	b := must(base.New(base.Allow("@pure"), base.Fuel(10_000)))
	result, err := b.Eval(context.Background(), "spin.x", `(guard (e "caught") (let loop () (loop)))`, nil)
	var limit *base.LimitError
	if errors.As(err, &limit) {
		fmt.Println(limit.Resource, limit.Line, result.Usage().Fuel)
	}
	// Output: fuel 1 10000
}
