package batch

import (
	"cmp"
	"compress/gzip"
	"context"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/xlc-vm/xlc/base"
	"github.com/xlc-vm/xlc/base/atomicfile"
)

// RunToFile is [Run] with a file for its output, compressed if the path ends in .gz. The file is replaced in one step,
// once every record has its line: if RunToFile fails, it is as it was. It cannot be one of the inputs.
func RunToFile(ctx context.Context, program *base.Program, path string, inputs []Input, options Options) (Summary, error) {
	if info, err := os.Stat(path); err == nil {
		if err := distinct(info, inputs); err != nil {
			return Summary{}, err
		}
	}
	var summary Summary
	err := atomicfile.Write(path, func(out io.Writer) (err error) {
		if !isGzip(path) {
			summary, err = Run(ctx, program, out, inputs, options)
			return err
		}
		zipped := gzip.NewWriter(out)
		summary, err = Run(ctx, program, zipped, inputs, options)
		return cmp.Or(err, zipped.Close())
	})
	return summary, err
}

// distinct fails if the output is one of the inputs, under any name.
func distinct(output fs.FileInfo, inputs []Input) error {
	for _, in := range inputs {
		if info, _ := in.stat(); info != nil && info.Mode().IsRegular() && os.SameFile(info, output) {
			return fmt.Errorf("the output %s is also the input %s; write to another file", output.Name(), in.Name)
		}
	}
	return nil
}
