package bytecode

import (
	"bufio"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/xlc-vm/xlc/bytecode/value"
)

// Disassemble writes p for people: its capability table, scopes and input, and each function's instructions under
// their source lines. The program need not have been verified, but its opcodes must be valid.
func Disassemble(w io.Writer, p *Program) error {
	l := listing{bufio.NewWriter(w), p, SourceLines(p.Source)}
	for i, line := range l.lines {
		l.lines[i] = strings.TrimSpace(line)
	}
	l.header()
	l.tables()
	for i := range p.Functions {
		l.function(i, &p.Functions[i])
	}
	return l.out.Flush()
}

type listing struct {
	out *bufio.Writer
	*Program
	lines Lines
}

// line writes one line. Nothing in it is trusted to be printable.
func (l listing) line(format string, args ...any) {
	_, _ = l.out.WriteString(Printable(strings.TrimRight(fmt.Sprintf(format, args...), " ")) + "\n") // Flush reports it
}

func (l listing) section(title string, entries int) {
	if entries > 0 {
		l.line("")
		l.line("%s", title)
	}
}

// remark returns ", text" if it applies.
func remark(applies bool, text string) string {
	if applies {
		return ", " + text
	}
	return ""
}

func (l listing) header() {
	l.line("%s: %s%s%s", l.Name, l.Language, remark(l.Optimized, "optimized"), remark(l.Dynamic, "builds code at run time"))
}

func (l listing) tables() {
	l.section("capabilities", len(l.Capabilities))
	for i, capability := range l.Capabilities {
		l.line("  %4s  %s", "#"+strconv.Itoa(i+1), capability.Name)
	}
	l.section("scopes", len(l.Scopes))
	for i, scope := range l.Scopes {
		l.line("  %4d  inside %d: %s", i+1, scope.Parent, strings.Join(scope.Entries, " "))
	}
	l.input()
	l.section("notes", len(l.Notes))
	for _, note := range l.Notes {
		l.line("  %d:%d: %s", note.Line, note.Column, note.Message)
	}
}

func (l listing) input() {
	if l.Input.Whole {
		l.section("input", 1)
		l.line("  %4s  all of it%s", "r0", remark(l.Input.Changed, "which may be changed"))
	} else {
		l.section("input", len(l.Input.Fields))
	}
	for i, field := range l.Input.Fields {
		register := "r" + strconv.Itoa(i)
		if l.Input.Whole {
			register = ""
		}
		l.line("  %4s  %s%s%s", register, field.Name,
			remark(field.Type != value.KindNil, "as "+field.Type.String()), remark(field.Nested, "nested"))
	}
}

func (l listing) function(index int, f *Function) {
	l.line("")
	l.line("function %s: params %d%s, registers %d%s%s%s", l.functionName(int32(index)), f.Params,
		remark(f.Variadic, "variadic"), f.Registers, remark(f.Captures != 0, fmt.Sprint("captures ", f.Captures)),
		remark(f.Scope != 0, fmt.Sprint("scope ", f.Scope)), remark(f.General, "general form"))
	var line int32
	for pc := range f.Code {
		instr := &f.Code[pc]
		if instr.Line != line && instr.Line > 0 {
			line = instr.Line
			l.line("  ; %d: %s", line, Shorten(l.lines.At(line), 100))
		}
		l.line("  %4d  %s", pc, l.describe(instr))
	}
}

func (p *Program) describe(instr *Instr) string {
	form := instr.Op.Form()
	var words, args []string
	if form.Writes && instr.Dst != Discard {
		words = append(words, p.operand(instr.Dst), "=")
	}
	if instr.Cap != 0 {
		words = append(words, fmt.Sprintf("#%d %s", instr.Cap, nameAt(p.Capabilities, int32(instr.Cap-1), capabilityName)))
	}
	for _, arg := range instr.Args {
		args = append(args, p.operand(arg))
	}
	if len(args) > 0 {
		words = append(words, strings.Join(args, ", "))
	}
	switch form.Target {
	case CodeTarget:
		words = append(words, fmt.Sprint("-> ", instr.Target))
	case FunctionTarget:
		words = append(words, "-> function "+p.functionName(instr.Target))
	case CapturedTarget:
		words = append(words, fmt.Sprint("captured ", instr.Target))
	case GlobalTarget:
		words = append(words, "global "+nameAt(p.Globals, instr.Target, func(name *string) string { return *name }))
	case NoTarget:
	}
	return fmt.Sprintf("%-14s %s", form.Mnemonic, strings.Join(words, " "))
}

func capabilityName(c *Capability) string { return c.Name }

func (p *Program) functionName(index int32) string {
	return strings.TrimSpace(fmt.Sprint(index, " ", nameAt(p.Functions, index, func(f *Function) string { return f.Name })))
}

func nameAt[T any](table []T, index int32, name func(*T) string) string {
	if index < 0 || int(index) >= len(table) {
		return "?"
	}
	return Shorten(name(&table[index]), briefLength)
}

func (p *Program) operand(o Operand) string {
	switch {
	case o.IsRegister():
		return "r" + strconv.Itoa(int(o))
	case o.Index() >= len(p.Constants):
		return "?"
	}
	b := brief{language: p.Language}
	b.value(p.Constants[o.Index()])
	return Shorten(b.String(), briefLength)
}

// briefLength is how much of a constant or a name is shown.
const briefLength = 60

// brief writes the start of a constant. Every level of nesting writes something first, so the length bounds the depth.
type brief struct {
	strings.Builder
	language Language
}

func (b *brief) full() bool { return b.Len() > briefLength }

func (b *brief) write(texts ...string) {
	for _, text := range texts {
		b.WriteString(Shorten(text, briefLength))
	}
}

func (b *brief) value(v value.Value) {
	switch k := v.Kind(); {
	case b.full():
	case k == value.KindNil && b.language == XLang:
		b.write("()")
	case k == value.KindNil, k == value.KindAbsent, k > value.KindVector:
		b.write(k.String())
	case k == value.KindString:
		b.write(strconv.Quote(Shorten(v.Str(), briefLength)))
	case k == value.KindSymbol:
		b.write("'", v.Str())
	case k == value.KindBytes:
		b.write("bytes:", value.Format(value.Text(k, v.Str()[:min(len(v.Str()), briefLength)])))
	case k == value.KindPath:
		b.path(v.Path())
	case k == value.KindBool, k == value.KindInt, k == value.KindLong && b.language == XLang:
		b.write(value.Format(v))
	case k == value.KindNode, k == value.KindMatch:
		b.write("[")
		b.node(nodeOf(v))
		b.write("]")
	case k == value.KindPair:
		b.list(v)
	case k == value.KindVector:
		b.vector(v.Vector().Items)
	default:
		b.write(k.String(), ":", value.Format(v))
	}
}

func (b *brief) path(path *value.Path) {
	for i, separator := 0, "x:"; i < len(path.Steps) && !b.full(); i, separator = i+1, "/" {
		b.write(separator, path.Steps[i].Text)
	}
}

func (b *brief) list(v value.Value) {
	for separator := "("; v.Pair() != nil && !b.full(); v, separator = v.Pair().Rest, " " {
		b.write(separator)
		b.value(v.Pair().First)
	}
	if !v.IsNil() {
		b.write(" . ")
		b.value(v)
	}
	b.write(")")
}

func (b *brief) vector(items []value.Value) {
	b.write("#(")
	for i, separator := 0, ""; i < len(items) && !b.full(); i, separator = i+1, " " {
		b.write(separator)
		b.value(items[i])
	}
	b.write(")")
}

func (b *brief) node(n *value.Node) {
	if b.write(n.Name()); !n.Value().IsNil() {
		b.write(":")
		b.value(n.Value())
	}
	if n.First() == nil {
		return
	}
	for child, separator := n.First(), "{"; child != nil && !b.full(); child, separator = child.Next(), ", " {
		b.write(separator)
		b.node(child)
	}
	b.write("}")
}
