package profile

import (
	"compress/gzip"
	"encoding/binary"
	"io"
)

// WritePprof writes the traced runs for go tool pprof: the scripts' own functions and lines, with the slots as leaves.
// The figures are totals over the inputs. Recursive calls are folded into one.
//
// The few messages of profile.proto are written here because pprof's own package compiles regular expressions as a
// program starts, which would slow every use of the command.
func WritePprof(w io.Writer, reports ...*Report) error {
	p := pprof{strings: map[string]uint64{}, functions: map[[2]string]uint64{}, locations: map[[2]uint64]uint64{}}
	p.text("")
	for _, kind := range [...][2]string{
		{"instructions", "count"}, {"time", "nanoseconds"}, {"memory", "bytes"}, {"fuel", "count"}, // the last is the default
	} {
		p.add(sampleTypeField, numbers(p.text(kind[0]), p.text(kind[1])))
	}
	// One mapping, which says that it has its functions, file names and lines, so that pprof seeks no binary.
	p.add(mappingField, numbers(1, 0, 0, 0, 0, 0, 1, 1, 1))
	for _, r := range reports {
		r.calls.each(func(c *call) { p.sample(r.File, c) })
	}
	zipped := gzip.NewWriter(w)
	if _, err := zipped.Write(p.message); err != nil {
		return err
	}
	return zipped.Close()
}

// The fields of the message Profile.
const (
	sampleTypeField = 1 + iota
	sampleField
	mappingField
	locationField
	functionField
	stringField
)

// message is a protocol buffer.
type message []byte

// numbers returns a message whose fields, from 1, are those.
func numbers(values ...uint64) (m message) {
	for i, n := range values {
		m = binary.AppendUvarint(append(m, byte(i+1)<<3), n)
	}
	return m
}

// packed returns the content of a repeated field.
func packed(values ...uint64) (content []byte) {
	for _, n := range values {
		content = binary.AppendUvarint(content, n)
	}
	return content
}

// add appends a field that has a length.
func (m *message) add(field byte, content []byte) {
	*m = append(binary.AppendUvarint(append(*m, field<<3|2), uint64(len(content))), content...)
}

type pprof struct {
	message
	strings   map[string]uint64
	functions map[[2]string]uint64
	locations map[[2]uint64]uint64
}

func (p *pprof) text(s string) uint64 {
	if _, found := p.strings[s]; !found {
		p.strings[s] = uint64(len(p.strings))
		p.add(stringField, []byte(s))
	}
	return p.strings[s]
}

func (p *pprof) location(file, name string, line int32) uint64 {
	function := [2]string{file, name}
	if p.functions[function] == 0 {
		p.functions[function] = uint64(len(p.functions) + 1)
		p.add(functionField, numbers(p.functions[function], p.text(name), 0, p.text(file)))
	}
	location := [2]uint64{p.functions[function], uint64(max(line, 0))}
	if p.locations[location] == 0 {
		p.locations[location] = uint64(len(p.locations) + 1)
		m := numbers(p.locations[location], 1)
		m.add(4, numbers(location[:]...))
		p.add(locationField, m)
	}
	return p.locations[location]
}

func (p *pprof) sample(file string, leaf *call) {
	var stack []uint64
	for c := leaf; c.caller != nil; c = c.caller {
		if c.slot != "" {
			stack = append(stack, p.location(file, "slot "+c.slot, c.line))
		}
		stack = append(stack, p.location(file, c.function, c.line))
	}
	var m message
	m.add(1, packed(append(stack, p.location(file, file, 0))...))
	m.add(2, packed(uint64(leaf.Instructions), uint64(leaf.Time), uint64(max(leaf.Memory, 0)), uint64(max(leaf.Fuel, 0))))
	p.add(sampleField, m)
}
