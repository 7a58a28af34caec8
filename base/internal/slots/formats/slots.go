// Package formats holds Hyperlambda's slots for JSON, YAML and CSV.
package formats

import (
	"github.com/xlc-vm/xlc/base/internal/jsondata"
	"github.com/xlc-vm/xlc/base/internal/text"
	"github.com/xlc-vm/xlc/bytecode"
	"github.com/xlc-vm/xlc/bytecode/value"
	"github.com/xlc-vm/xlc/vm"
)

// The fuel for setting up a reader or a writer.
const jsonCost, csvCost, yamlCost = 32, 1000, 3000

// Slots returns the slots.
func Slots() []vm.Slot {
	var (
		textToNodes = bytecode.Signature{Subject: bytecode.Resolved, Result: bytecode.SetsNodes, Clears: true}
		textToText  = bytecode.Signature{Subject: bytecode.Resolved, Clears: true}
		nodesToText = bytecode.Signature{Subject: bytecode.MatchedNodes, Literal: true, Children: bytecode.Tree, Clears: true}
		csvToNodes  = textToNodes
		nodesToCSV  = bytecode.Signature{Subject: bytecode.MatchedNodes, Children: bytecode.Tree, Result: bytecode.SetsNodes}
	)
	csvToNodes.Children = bytecode.Tree
	return []vm.Slot{
		slot("json2lambda", "", textToNodes, jsonCost, jsonToLambda, "Reads JSON into nodes."),
		slot("lambda2json", "expression; [format] | ; nodes", nodesToText, jsonCost, lambdaToJSON,
			"Writes the matches, or else the children, as JSON."),
		slot("yaml2lambda", "", textToNodes, yamlCost, yamlToLambda, "Reads YAML into nodes, with every scalar as text."),
		slot("lambda2yaml", "expression | ; nodes", nodesToText, yamlCost, lambdaToYAML,
			"Writes the matches, or else the children, as YAML."),
		slot("yaml2json", "", textToText, yamlCost, yamlToJSON, "Turns YAML into JSON, with every scalar as text."),
		slot("json2yaml", "", textToText, yamlCost, jsonToYAML, "Turns a JSON object into YAML."),
		slot("csv2lambda", "text; [types null-value formulas]", csvToNodes, csvCost, csvToLambda,
			"Reads CSV that has a header into a node per record."),
		slot("lambda2csv", "expression; [null-value formulas]", nodesToCSV, jsonCost, lambdaToCSV,
			"Writes a CSV record per match, with an apostrophe before text that a spreadsheet would run."),
	}
}

func slot(name, usage string, signature bytecode.Signature, cost int, f vm.Func, help string) vm.Slot {
	signature.Name, signature.Group = name, "pure"
	return vm.Slot{Signature: signature, Usage: usage, Help: help, Cost: cost, Func: f}
}

// option returns a child of a holder of arguments, or nil.
func option(holder value.Value, name string) *value.Node {
	if n := holder.Match(); n != nil {
		return n.Child(name)
	}
	return nil
}

func readJSON(m *value.Meter, subject value.Value) (*value.Node, error) {
	source, err := text.Required(m, subject, "the JSON text")
	if err != nil {
		return nil, err
	}
	return jsondata.Nodes(m, "", source)
}

func jsonToLambda(t *vm.Thread, args []value.Value) (value.Value, error) {
	root, err := readJSON(&t.Meter, args[0])
	return value.Match(root), err
}

// writeJSON converts the matches of the subject or, if the statement has no value, its children.
func writeJSON(m *value.Meter, subject, children value.Value, indent bool) (string, error) {
	switch subject.Kind() {
	case value.KindNil:
		subject = value.ChildrenOf(children.Match())
	case value.KindAbsent, value.KindMatch, value.KindChildren, value.KindMatches:
	default:
		return "", value.ErrNotPath
	}
	written, err := jsondata.AppendNodes(m, make([]byte, 0, 256), subject, jsondata.Options{Indent: indent, Resolve: true})
	if err == nil && len(written) > value.MaxLength {
		err = text.ErrTooLong
	}
	if err != nil {
		return "", err
	}
	return string(written), nil
}

func lambdaToJSON(t *vm.Thread, args []value.Value) (value.Value, error) {
	format, indent := option(args[1], "format"), false
	// Among children that are the data, only a bool is taken for the option.
	if format != nil && (!args[0].IsNil() || format.Value().IsBool()) {
		indent = value.Truth(format.Value())
		format.Detach()
	}
	return text.Result(writeJSON(&t.Meter, args[0], args[1], indent))
}
