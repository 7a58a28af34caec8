package texts

import (
	"strings"

	"github.com/xlc-vm/xlc/base/internal/text"
	"github.com/xlc-vm/xlc/bytecode/value"
	"github.com/xlc-vm/xlc/vm"
)

func concat(t *vm.Thread, args []value.Value) (value.Value, error) {
	return text.Result(text.JoinValues(&t.Meter, args, ""))
}

func join(t *vm.Thread, args []value.Value) (value.Value, error) {
	separator, err := optional(t, args, 1)
	if err != nil {
		return value.Nil, err
	}
	return text.Result(text.JoinValues(&t.Meter, args[:1], separator))
}

func split(t *vm.Thread, args []value.Value) (value.Value, error) {
	s, err := subject(t, args)
	if err != nil {
		return value.Nil, err
	}
	separators := make([]string, 0, 4)
	for _, arg := range args[1:] {
		if separator, err := text.Of(&t.Meter, arg); err != nil {
			return value.Nil, err
		} else if separator != "" {
			separators = append(separators, separator)
		}
	}
	pieces := new(value.Vector)
	if len(separators) == 1 && len(separators[0]) == 1 {
		// Counting a single byte costs next to nothing, and saves growing the list.
		room := strings.Count(s, separators[0]) + 1
		if err := t.Alloc(room*value.ValueSize + len(s)/4); err != nil {
			return value.Nil, err
		}
		pieces.Items = make([]value.Value, 0, room)
	}
	err = text.Split(&t.Meter, s, separators, func(piece string) error {
		if piece == "" {
			return nil
		}
		return pieces.Extend(&t.Meter, value.String(piece))
	})
	return value.OfVector(pieces), err
}

// list makes a holder of strings. It gathers a slab's worth at a time, so that no slab has unused nodes.
type list struct {
	name    string
	holder  *value.Node
	waiting [15]string
	count   int
}

func (l *list) add(m *value.Meter, s string) error {
	l.waiting[l.count] = s
	if l.count++; l.count < len(l.waiting) {
		return nil
	}
	return l.flush(m)
}

func (l *list) flush(m *value.Meter) error {
	nodes := l.count
	if l.holder == nil {
		nodes++
	}
	if err := m.Alloc(nodes * value.NodeSize); err != nil {
		return err
	}
	slab := value.NewSlab(nodes)
	if l.holder == nil {
		l.holder = slab.Node(nil, "", value.Nil)
	}
	for _, s := range l.waiting[:l.count] {
		slab.Node(l.holder, l.name, value.String(s))
	}
	l.count = 0
	return nil
}

func (l *list) result(m *value.Meter, err error) (value.Value, error) {
	if err == nil {
		err = l.flush(m)
	}
	return value.Match(l.holder), err
}
