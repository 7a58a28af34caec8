package lib

import (
	"github.com/xlc-vm/xlc/base/internal/regex"
	"github.com/xlc-vm/xlc/base/internal/text"
	"github.com/xlc-vm/xlc/bytecode/value"
	"github.com/xlc-vm/xlc/vm"
)

func declareRegex(c *catalogue) {
	const usage, replacing = "s:string r:regex", "s:string new r:regex"
	c.add("Regex",
		row{"regex?", "x", "Tests for a regex.", isKind(value.KindRegex)},
		row{"compile", "pattern:string", "Makes a regex.", compileRegex},
		row{"match", usage, "Tests whether all of a string matches.", matching(subject.whole)},
		row{"search", usage, "Gives (start end) of the first match in bytes, or nil.", firstMatch(bounds)},
		row{"find-at", "s:string from:int r:regex", "Searches from a byte offset.", firstMatch(bounds)},
		row{"find", usage, "Gives the text of the first match, or nil.", firstMatch(matchedText)},
		row{"match-groups", usage, "Lists (number . text) for the groups of the first match.", firstMatch(groups)},
		row{"find-all", usage, "Lists the texts of the matches.", allMatches(matchedText)},
		row{"find-all-pos", usage, "Lists (start end) for each match.", allMatches(bounds)},
		row{"match-count", usage, "Counts the matches.", matching(subject.count)},
		row{"replace", replacing, "Replaces the first match by a template, or by a function of it.", replacer(1)},
		row{"replace-all", replacing, "Replaces each match by a template, or by a function of it.", replacer(regex.All)},
		row{"split", usage, "Lists the pieces between matches.", matching(subject.split)},
	)
}

func compileRegex(t *vm.Thread, args []value.Value) (value.Value, error) {
	_, err := compiled(t, args[0])
	return value.Text(value.KindRegex, args[0].Str()), err
}

func compiled(t *vm.Thread, pattern value.Value) (*regex.Regex, error) {
	r, err := regex.Compile(&t.Meter, pattern.Str(), regex.XLang)
	if err != nil && t.Halted() == nil {
		return nil, &fault{"value", err.Error()}
	}
	return r, err
}

// subject is a string, the first argument of a method, with the regex that is the last.
type subject struct {
	t     *vm.Thread
	s     string
	regex *regex.Regex
	// between is the argument between those two, if any.
	between value.Value
}

func matching(method func(subject) (value.Value, error)) vm.Func {
	return func(t *vm.Thread, args []value.Value) (_ value.Value, err error) {
		x := subject{t: t, s: args[0].Str()}
		if x.regex, err = compiled(t, args[len(args)-1]); err != nil {
			return value.Nil, err
		} else if len(args) > 2 {
			x.between = args[1]
		}
		return method(x)
	}
}

func (x subject) cut(from, to int) (value.Value, error) {
	return text.Result(text.Cut(&x.t.Meter, x.s, from, to))
}

// view is what a method gives for a match.
type view func(x subject, m regex.Match) (value.Value, error)

func bounds(x subject, m regex.Match) (value.Value, error) {
	return listOf(x.t, long(m.Start()), long(m.End()))
}

func matchedText(x subject, m regex.Match) (value.Value, error) { return x.cut(m.Start(), m.End()) }

func groups(x subject, m regex.Match) (value.Value, error) {
	out := builder{t: x.t}
	for number := range m.Groups() {
		if start, end, ok := m.Group(number); ok {
			entry, err := x.cut(start, end)
			if err == nil {
				entry, err = cons(x.t, long(number), entry)
			}
			if err == nil {
				err = out.add(entry)
			}
			if err != nil {
				return value.Nil, err
			}
		}
	}
	return out.list(), nil
}

func firstMatch(show view) vm.Func {
	return matching(func(x subject) (value.Value, error) {
		from := x.between.Int64()
		if from > int64(len(x.s)) {
			return value.Nil, nil
		}
		m, err := x.regex.Find(&x.t.Meter, x.s, int(max(from, 0)))
		if m == nil {
			return value.Nil, err
		}
		return show(x, m)
	})
}

// list lists what show gives for each match, up to a limit.
func (x subject) list(limit int, show view) (*builder, error) {
	out := &builder{t: x.t}
	return out, x.regex.Each(&x.t.Meter, x.s, limit, func(m regex.Match) error {
		item, err := show(x, m)
		if err != nil || item.IsAbsent() {
			return err
		}
		return out.add(item)
	})
}

func allMatches(show view) vm.Func {
	return matching(func(x subject) (value.Value, error) {
		out, err := x.list(regex.All, show)
		return out.list(), err
	})
}

func (x subject) whole() (value.Value, error) {
	ok, err := x.regex.MatchesWhole(&x.t.Meter, x.s)
	return value.Bool(ok), err
}

func (x subject) count() (value.Value, error) {
	n := 0
	err := x.regex.Each(&x.t.Meter, x.s, regex.All, func(regex.Match) error {
		n++
		return nil
	})
	return long(n), err
}

func (x subject) split() (value.Value, error) {
	done := 0
	out, err := x.list(regex.All, func(x subject, m regex.Match) (value.Value, error) {
		start := done
		// An empty match separates only characters, not a piece from nothing.
		if m.End() == start || m.Start() == len(x.s) {
			return value.Absent(), nil
		}
		done = m.End()
		return x.cut(start, m.Start())
	})
	if err != nil {
		return value.Nil, err
	}
	last, err := x.cut(done, len(x.s))
	if err == nil {
		err = out.add(last)
	}
	return out.list(), err
}

func replacer(limit int) vm.Func {
	return matching(func(x subject) (value.Value, error) {
		if x.between.IsString() {
			return text.Result(x.regex.Replace(&x.t.Meter, x.s, x.between.Str(), limit))
		}
		// The search ends before the first call, since its memory is not counted while a script runs.
		found, err := x.list(limit, func(x subject, m regex.Match) (value.Value, error) {
			return cons(x.t, long(m.Start()), long(m.End()))
		})
		if err != nil {
			return value.Nil, err
		}
		return x.substitute(found.list())
	})
}

// substitute replaces each (start . end) by what the function makes of its text.
func (x subject) substitute(places value.Value) (value.Value, error) {
	out, done := newDraft(x.t), 0
	for p := places.Pair(); p != nil && out.Err() == nil; p = p.Rest.Pair() {
		start, end := int(p.First.Pair().First.Int64()), int(p.First.Pair().Rest.Int64())
		piece, err := x.cut(start, end)
		if err == nil {
			piece, err = x.t.Call(x.between, piece)
		}
		if err != nil {
			return value.Nil, err
		} else if !piece.IsString() {
			return value.Nil, errNotString
		}
		out.Add(x.s[done:start])
		out.Add(piece.Str())
		done = end
	}
	out.Add(x.s[done:])
	return text.Result(out.Text())
}
