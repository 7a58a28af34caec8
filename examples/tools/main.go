// Tools runs scripts that a language model wrote, against two Go functions, and prints what the model would be told.
//
//	go run ./examples/tools examples/tools/first.x examples/tools/second.x
//
// The first script asks for more than it was offered. None of it runs, so nothing is reserved, and the refusal is the
// feedback from which a model writes the second. Both scripts are model-written.
package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"

	"github.com/xlc-vm/xlc/base"
)

// warehouse has the count of each product.
type warehouse map[string]int

type reservation struct {
	Product  string `json:"product"`
	Quantity int    `json:"quantity"`
}

func (w warehouse) stock(product string) int { return w[product] }

func (w warehouse) reserve(product string, quantity int) (reservation, error) {
	if quantity < 1 || quantity > w[product] {
		return reservation{}, fmt.Errorf("cannot reserve %d of %q: there are %d", quantity, product, w[product])
	}
	w[product] -= quantity
	return reservation{product, quantity}, nil
}

func (w warehouse) tools() (*base.Base, error) {
	return base.New(base.Allow("@pure"), base.Bind("stock", w.stock), base.Bind("reserve", w.reserve))
}

// feedback runs a script, and returns its result as JSON or else what was wrong with it.
func feedback(ctx context.Context, tools *base.Base, name, script string) string {
	var answer []byte
	result, err := tools.Eval(ctx, name, script, nil)
	if err == nil {
		answer, err = result.JSON()
	}
	if err == nil {
		return string(answer) + "\n"
	}
	faults := base.Diagnostics(err)
	if faults == nil {
		return err.Error() + "\n"
	}
	var report strings.Builder
	for _, fault := range faults {
		if fault.Group != "" {
			fault.Mend = "do without it: the tools are (stock product) and (reserve product quantity)"
		}
		report.WriteString(fault.Report())
	}
	return report.String()
}

func main() {
	tools, err := warehouse{"kettle": 3, "mug": 40}.tools()
	if err != nil {
		log.Fatal(err)
	}
	for _, file := range os.Args[1:] {
		script, err := os.ReadFile(file)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Print(feedback(context.Background(), tools, filepath.Base(file), string(script)))
	}
}
