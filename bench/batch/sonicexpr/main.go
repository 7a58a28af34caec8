// Command sonicexpr is the loop that a Go programmer would write for a batch: sonic decodes each line of a file, expr
// evaluates the rule on one reused VM, and sonic encodes the result.
package main

import (
	"bufio"
	"log"
	"os"

	"github.com/bytedance/sonic"
	"github.com/expr-lang/expr"
	"github.com/expr-lang/expr/vm"
)

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: sonicexpr RULE FILE")
	}
	if err := run(os.Args[1], os.Args[2]); err != nil {
		log.Fatal(err)
	}
}

func run(rule, path string) error {
	program, err := expr.Compile(rule)
	if err != nil {
		return err
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	lines, out := bufio.NewScanner(file), bufio.NewWriterSize(os.Stdout, 128<<10)
	lines.Buffer(make([]byte, 128<<10), 64<<20)
	var machine vm.VM
	var line struct {
		Result any `json:"result"`
	}
	record := map[string]any{}
	for lines.Scan() {
		clear(record)
		if err := sonic.Unmarshal(lines.Bytes(), &record); err != nil {
			return err
		}
		if line.Result, err = machine.Run(program, record); err != nil {
			return err
		}
		text, err := sonic.Marshal(&line)
		if err != nil {
			return err
		}
		_, _ = out.Write(text) // Flush reports a failure
		_ = out.WriteByte('\n')
	}
	if err := lines.Err(); err != nil {
		return err
	}
	return out.Flush()
}
