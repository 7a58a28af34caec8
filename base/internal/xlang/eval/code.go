package eval

import (
	"strings"

	"github.com/xlc-vm/xlc/base/internal/xlang/object"
	"github.com/xlc-vm/xlc/bytecode/value"
	"github.com/xlc-vm/xlc/compiler/xlang"
	"github.com/xlc-vm/xlc/vm"
)

// code is what a base keeps of the code that has run in it.
type code struct {
	value.Header
	root environment
	// loose is whether operatives have been passed around as values, and plain whether a session does not optimise.
	loose, plain bool

	// watches has the cells of the watches that are not stale, and watchers the watches that list each name.
	watches  map[string]*value.Cell
	watchers map[string][]string
	// expiries counts the times that watches have gone stale.
	expiries int

	cache   cache
	methods map[[2]string]*vm.Slot
}

const (
	codeSize  = 256
	watchSize = 96
)

func codeOf(b *object.Base) *code {
	c, ok := b.Code.(*code)
	if !ok {
		c = &code{root: environment{base: b}}
		b.Code = c
	}
	return c
}

// Measure forgets the compiled forms, since they can be made again and may hold on to much.
func (c *code) Measure(s *value.Sizer) {
	c.cache = cache{}
	s.Bytes(codeSize + len(c.methods)*watchSize)
	for watch := range c.watches {
		s.Bytes(watchSize + len(watch))
	}
	for _, watches := range c.watchers {
		s.Bytes(watchSize + cap(watches)*value.ValueSize)
	}
}

// Global returns the cell of a watch.
func (c *code) Global(t *vm.Thread, watch string) (*value.Cell, error) {
	if cell := c.watches[watch]; cell != nil {
		return cell, nil
	} else if c.watches == nil {
		c.watches, c.watchers = map[string]*value.Cell{}, map[string][]string{}
	}
	for name := range strings.FieldsSeq(strings.TrimSuffix(watch[len(xlang.WatchPrefix):], ")")) {
		if err := t.Alloc(2*watchSize + len(name)); err != nil {
			return nil, err
		}
		c.watchers[name] = append(c.watchers[name], watch)
	}
	cell := &value.Cell{Value: value.Bool(false)}
	c.watches[watch] = cell
	return cell, nil
}

// expire makes stale the watches that list a name.
func (c *code) expire(t *vm.Thread, name string) error {
	for _, watch := range c.watchers[name] {
		if err := t.Spend(reuseCost + len(watch)/8); err != nil {
			return err
		}
		if cell := c.watches[watch]; cell != nil {
			cell.Value = value.Bool(true)
			c.expiries++
			delete(c.watches, watch)
		}
	}
	delete(c.watchers, name)
	return nil
}

func (c *code) loosen(t *vm.Thread) error {
	if c.loose {
		return nil
	}
	c.loose = true
	return c.expire(t, xlang.AnyCallee)
}
