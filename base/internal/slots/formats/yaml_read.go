package formats

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/xlc-vm/xlc/base/internal/jsondata"
	"github.com/xlc-vm/xlc/base/internal/text"
	"github.com/xlc-vm/xlc/bytecode"
	"github.com/xlc-vm/xlc/bytecode/value"
	"github.com/xlc-vm/xlc/vm"
)

// What the YAML library takes: fuel per byte and per node, and memory per node.
const yamlByteCost, yamlNodeCost, yamlNodeSize = 16, 500, 200

// source feeds a parser that knows no meter, and charges for each piece before handing it over.
type source struct {
	rest   string
	charge func(piece string) error
	err    error
}

func (s *source) Read(p []byte) (int, error) {
	if s.rest == "" {
		return 0, io.EOF
	}
	n := copy(p, s.rest)
	if s.err = s.charge(s.rest[:n]); s.err != nil {
		return 0, s.err
	}
	s.rest = s.rest[n:]
	return n, nil
}

// countOf returns how many bytes of s are among the marks.
func countOf(s, marks string) (count int) {
	for i := range len(marks) {
		count += strings.Count(s, marks[i:i+1])
	}
	return count
}

func readYAML(m *value.Meter, subject value.Value) (*value.Node, error) {
	document, err := text.Required(m, subject, "the YAML text")
	if err != nil {
		return nil, err
	}
	input := &source{rest: document, charge: func(piece string) error {
		nodes := 2 * countOf(piece, ",:-?[{#") // at most a key and a value for each
		return cmp.Or(m.Spend(yamlByteCost*len(piece)+yamlNodeCost*nodes), m.Alloc(3*len(piece)+yamlNodeSize*nodes))
	}}
	var first, second yaml.Node
	decoder := yaml.NewDecoder(input)
	if err = decoder.Decode(&first); err == nil {
		err = decoder.Decode(&second)
	}
	if err == nil && second.Content[0].ShortTag() == "!!null" { // a closing ---
		err = decoder.Decode(&second)
	}
	if err == nil {
		return nil, fmt.Errorf("yaml: line %d: a second document starts, where only one is read", second.Line)
	} else if !errors.Is(err, io.EOF) {
		return nil, cmp.Or(input.err, err)
	}
	root := value.NewNode("", value.Nil)
	if len(first.Content) == 0 {
		return root, m.Alloc(value.NodeSize)
	}
	return root, yamlReader{m}.fill(root, first.Content[0], 0)
}

// yamlReader expands aliases as it goes, so what they multiply is charged for and what they loop is stopped.
type yamlReader struct{ meter *value.Meter }

func unalias(n *yaml.Node) *yaml.Node { return cmp.Or(n.Alias, n) }

func (r yamlReader) enter(from *yaml.Node, depth int) error {
	if depth > bytecode.MaxNesting {
		return fmt.Errorf("yaml: line %d: the data contains itself, or passes the nesting limit of %d levels",
			from.Line, bytecode.MaxNesting)
	}
	return cmp.Or(r.meter.Spend(64), r.meter.Alloc(value.NodeSize+len(from.Value)))
}

func (r yamlReader) fill(n *value.Node, from *yaml.Node, depth int) error {
	from = unalias(from)
	if err := r.enter(from, depth); err != nil {
		return err
	}
	switch {
	case from.Kind == yaml.MappingNode:
		n.SetShape(value.ShapeObject)
		return r.members(n, from, map[string]*value.Node{}, false, depth)
	case from.Kind == yaml.SequenceNode:
		n.SetShape(value.ShapeArray)
		for _, item := range from.Content {
			if err := r.fill(n.Add(".", value.Nil), item, depth+1); err != nil {
				return err
			}
		}
	case from.ShortTag() != "!!null":
		n.SetValue(value.String(from.Value))
	}
	return nil
}

// members adds a mapping's entries to n. Of a repeated key the last counts, but a merged one replaces none.
func (r yamlReader) members(n *value.Node, from *yaml.Node, seen map[string]*value.Node, merged bool, depth int) error {
	for i := 0; i+1 < len(from.Content); i += 2 {
		key, content := unalias(from.Content[i]), from.Content[i+1]
		err := r.enter(key, depth)
		switch member := seen[key.Value]; {
		case err != nil:
		case key.Kind != yaml.ScalarNode:
			err = fmt.Errorf("yaml: line %d: a key must be a scalar", key.Line)
		case key.ShortTag() == "!!merge":
			err = r.merge(n, unalias(content), seen, depth+1)
		case member == nil:
			seen[key.Value] = n.Add(key.Value, value.Nil)
			err = r.fill(n.Last(), content, depth+1)
		case !merged:
			member.Become(value.NewNode("", value.Nil))
			err = r.fill(member, content, depth+1)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (r yamlReader) merge(n *value.Node, from *yaml.Node, seen map[string]*value.Node, depth int) error {
	if err := r.enter(from, depth); err != nil {
		return err
	}
	switch from.Kind {
	case yaml.MappingNode:
		return r.members(n, from, seen, true, depth)
	case yaml.SequenceNode:
		for _, item := range from.Content {
			if err := r.merge(n, unalias(item), seen, depth+1); err != nil {
				return err
			}
		}
		return nil
	}
	return fmt.Errorf("yaml: line %d: << needs a mapping, or a list of them", from.Line)
}

func yamlToLambda(t *vm.Thread, args []value.Value) (value.Value, error) {
	root, err := readYAML(&t.Meter, args[0])
	return value.Match(root), err
}

func yamlToJSON(t *vm.Thread, args []value.Value) (value.Value, error) {
	root, err := readYAML(&t.Meter, args[0])
	if err != nil {
		return value.Nil, err
	}
	compact, err := jsondata.AppendResult(&t.Meter, nil, bytecode.Hyperlambda, value.Match(root))
	if err != nil {
		return value.Nil, err
	}
	b := text.Builder{Meter: &t.Meter}
	quoted, escaped := false, false
	for i := 0; i < len(compact) && b.Spend(3); i++ {
		c := compact[i]
		if b.AddByte(c); !quoted && (c == ':' || c == ',') {
			b.AddByte(' ')
		}
		quoted, escaped = quoted != (c == '"' && !escaped), c == '\\' && !escaped
	}
	b.Add("\r\n")
	return text.Result(b.Text())
}
