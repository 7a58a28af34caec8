package formats

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/xlc-vm/xlc/base/internal/jsondata"
	"github.com/xlc-vm/xlc/base/internal/text"
	"github.com/xlc-vm/xlc/bytecode"
	"github.com/xlc-vm/xlc/bytecode/value"
	"github.com/xlc-vm/xlc/vm"
)

// lambdaToYAML goes by way of JSON, so that the two formats map nodes alike.
func lambdaToYAML(t *vm.Thread, args []value.Value) (value.Value, error) {
	json, err := writeJSON(&t.Meter, args[0], args[1], false)
	if err != nil {
		return value.Nil, err
	}
	root, err := jsondata.Nodes(&t.Meter, "", json)
	if err != nil {
		return value.Nil, err
	}
	written, err := writeYAML(&t.Meter, root)
	if err != nil {
		return value.Nil, err
	}
	return text.Result(text.Replace(&t.Meter, written, "\n", "\r\n"))
}

var errNotObject = errors.New("the JSON must be an object")

func jsonToYAML(t *vm.Thread, args []value.Value) (value.Value, error) {
	root, err := readJSON(&t.Meter, args[0])
	if err != nil {
		return value.Nil, err
	} else if root.Shape() != value.ShapeObject {
		return value.Nil, errNotObject
	}
	return text.Result(writeYAML(&t.Meter, root))
}

// writeYAML writes a tree that was read from JSON, and so has shapes and a bounded depth.
func writeYAML(m *value.Meter, root *value.Node) (string, error) {
	document, err := yamlOf(m, root)
	if err != nil {
		return "", err
	}
	out := &yamlOutput{text.Builder{Meter: m}}
	encoder := yaml.NewEncoder(out)
	encoder.SetIndent(2)
	encoder.CompactSeqIndent()
	if err = encoder.Encode(document); err == nil {
		err = encoder.Close()
	}
	if err != nil {
		return "", cmp.Or(out.Err(), err)
	}
	return out.Text()
}

// yamlOutput charges for the encoder's work as it comes out.
type yamlOutput struct{ text.Builder }

func (o *yamlOutput) Write(p []byte) (int, error) {
	o.Spend(4 * yamlByteCost * len(p))
	return o.Builder.Write(p)
}

// maxYAMLText bounds one string, since the encoder studies it in one go, which no deadline can stop.
const maxYAMLText = 2 << 20

var errLongText = fmt.Errorf("cannot write YAML of a string that is longer than %d bytes", maxYAMLText)

func yamlOf(m *value.Meter, n *value.Node) (*yaml.Node, error) {
	if max(len(n.Name()), len(n.Value().Str())) > maxYAMLText {
		return nil, errLongText
	}
	// The encoder keeps an event for each node, beside the node.
	if err := cmp.Or(m.Spend(yamlNodeCost), m.Alloc(6*yamlNodeSize)); err != nil {
		return nil, err
	}
	if n.Value().IsString() {
		return yamlText(n.Value().Str()), nil
	} else if n.Shape() == value.ShapeNone {
		plain, err := jsondata.AppendResult(m, nil, bytecode.Hyperlambda, n.Value())
		return &yaml.Node{Kind: yaml.ScalarNode, Value: string(plain)}, err
	}
	list := &yaml.Node{Kind: yaml.SequenceNode}
	if n.Shape() == value.ShapeObject {
		list.Kind = yaml.MappingNode
	}
	for child := range n.Children() {
		if list.Kind == yaml.MappingNode {
			list.Content = append(list.Content, yamlText(child.Name()))
		}
		content, err := yamlOf(m, child)
		if err != nil {
			return nil, err
		}
		list.Content = append(list.Content, content)
	}
	return list, nil
}

// yamlText makes a string. The encoder quotes most text that would read back as something else, but not YAML 1.1's
// bools or its merge key, and its block style loses some leading white space.
func yamlText(s string) *yaml.Node {
	n := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: s}
	switch strings.ToLower(s[:min(len(s), 4)]) {
	case "yes", "no", "on", "off", "<<":
		n.Style = yaml.DoubleQuotedStyle
	}
	if strings.Contains(s, "\n") {
		n.Style = yaml.DoubleQuotedStyle
	}
	return n
}
