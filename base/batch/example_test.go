package batch_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/xlc-vm/xlc/base"
	"github.com/xlc-vm/xlc/base/batch"
)

func ExampleRun() {
	b, err := base.New(base.Allow("@pure"))
	if err != nil {
		log.Fatal(err)
	}
	source, err := os.ReadFile("../../examples/pricing/rule.hl")
	if err != nil {
		log.Fatal(err)
	}
	rule, err := b.Compile("rule.hl", string(source))
	if err != nil {
		log.Fatal(err)
	}
	inputs := []batch.Input{{Name: "../../examples/pricing/orders.csv"}}
	summary, err := batch.Run(context.Background(), rule, os.Stdout, inputs, batch.Options{Keep: []string{"id"}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(summary.Records, "records,", summary.Failed, "failed")
	// Output:
	// {"id":"A-1001","result":{"discount":25.99,"shipping":0.00,"total":493.81}}
	// {"id":"A-1002","result":{"discount":0.00,"shipping":4.90,"total":19.90}}
	// {"id":"A-1003","result":{"discount":8.04,"shipping":0.00,"total":72.36}}
	// {"id":"A-1004","result":{"discount":0.19,"shipping":4.90,"total":6.01}}
	// {"id":"A-1005","result":{"discount":0.00,"shipping":0.00,"total":1249.00}}
	// 5 records, 0 failed
}
