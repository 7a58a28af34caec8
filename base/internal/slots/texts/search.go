package texts

import (
	"github.com/xlc-vm/xlc/base/internal/regex"
	"github.com/xlc-vm/xlc/base/internal/text"
	"github.com/xlc-vm/xlc/bytecode/value"
	"github.com/xlc-vm/xlc/vm"
)

type test func(m *value.Meter, s, part string) (bool, error)

//go:noinline // or Go would inline nothing into the closure
func asking(f test) vm.Func {
	return func(t *vm.Thread, args []value.Value) (value.Value, error) {
		if args[0].OrNil().IsNil() {
			return value.Bool(false), nil
		}
		s, part, err := subjectAnd(t, args, "the text to look for")
		if err != nil {
			return value.Nil, err
		}
		found, err := f(&t.Meter, s, part)
		return value.Bool(found), err
	}
}

func contains(m *value.Meter, s, part string) (bool, error) {
	i, err := text.Index(m, s, part)
	return i >= 0, err
}

func edge(has func(s, part string) bool) test {
	return func(m *value.Meter, s, part string) (bool, error) {
		err := m.Scan(len(part))
		return err == nil && has(s, part), err
	}
}

func replace(t *vm.Thread, args []value.Value) (value.Value, error) {
	s, old, err := subjectAnd(t, args, "the text to replace")
	if err != nil {
		return value.Nil, err
	}
	with, err := optional(t, args, 2)
	if err != nil {
		return value.Nil, err
	}
	return text.Result(text.Replace(&t.Meter, s, old, with))
}

func subjectAndRegex(t *vm.Thread, args []value.Value, dialect regex.Dialect) (string, *regex.Regex, error) {
	s, pattern, err := subjectAnd(t, args, "the pattern")
	if err != nil {
		return "", nil, err
	}
	r, err := regex.Compile(&t.Meter, pattern, dialect)
	return s, r, err
}

func regexReplace(t *vm.Thread, args []value.Value) (value.Value, error) {
	s, r, err := subjectAndRegex(t, args, regex.DotNetMultiline)
	if err != nil {
		return value.Nil, err
	}
	template, err := text.Required(&t.Meter, args[2], "the replacement")
	if err != nil {
		return value.Nil, err
	}
	return text.Result(r.Replace(&t.Meter, s, template, regex.All))
}

func matches(t *vm.Thread, args []value.Value) (value.Value, error) {
	s, r, err := subjectAndRegex(t, args, regex.DotNet)
	if err != nil {
		return value.Nil, err
	}
	found, pieces := list{name: "."}, text.Cutter{Text: s}
	err = r.Each(&t.Meter, s, regex.All, func(match regex.Match) error {
		piece, err := pieces.Cut(&t.Meter, match.Start(), match.End())
		if err != nil {
			return err
		}
		return found.add(&t.Meter, piece)
	})
	return found.result(&t.Meter, err)
}
