package main

import (
	"fmt"
	"io"
	"os"

	"github.com/xlc-vm/xlc/base"
	"github.com/xlc-vm/xlc/base/atomicfile"
)

// writeFile gives write standard output, or a file that takes the place of name only once it is complete.
func (a *app) writeFile(name string, write func(io.Writer) error) error {
	if name == standardStream {
		return write(a.stdout)
	}
	return atomicfile.Write(name, write)
}

// spareSources refuses an output file that is named like a script, or is one of the files being read.
func spareSources(out string, sources ...string) error {
	if _, isScript := base.LanguageOf(out); isScript {
		return fmt.Errorf("will not write to %s, which is named like a script", out)
	}
	if target, err := os.Stat(out); err == nil && target.Mode().IsRegular() {
		for _, source := range sources {
			if info, err := os.Stat(source); err == nil && os.SameFile(info, target) {
				return fmt.Errorf("will not write to %s, which is also being read", out)
			}
		}
	}
	return nil
}
