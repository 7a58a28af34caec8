package value

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unsafe"
)

// Limits on one path, far above any that is written on purpose.
const (
	MaxPathSteps   = 1000
	MaxPathNesting = 100
)

// Path is a parsed Hyperlambda expression. It is immutable.
type Path struct{ Steps []Step }

// Step is one iterator of a path.
type Step struct {
	Kind StepKind
	// Text is the iterator as written, without quotes.
	Text string
	// Name is the name or the text that the step looks for.
	Name string
	// Index is the number of a child, or how many nodes a slice skips. Count is how many a slice keeps.
	Index, Count int32
	Names        []string
	Inner        *Path
}

// StepKind says what a Step does.
type StepKind uint8

// The kinds of step, each with its spelling.
const (
	StepNamed       StepKind = iota // name, \name
	StepChildren                    // *
	StepDescendants                 // **
	StepOmitting                    // !name
	StepParent                      // .
	StepRoot                        // ..
	StepPrevious                    // -
	StepNext                        // +
	StepBackwards                   // --
	StepNearest                     // @name
	StepAncestor                    // ^name
	StepReference                   // #
	StepIndex                       // 3
	StepSlice                       // [1,2]
	StepAnyName                     // [a|b]
	StepValued                      // =text
	StepNamedBy                     // {path}
	StepValuedBy                    // ={path}
)

// OfPath makes a value of p.
func OfPath(p *Path) Value { return boxed(KindPath, p) }

// Path returns the expression that v holds, or nil.
func (v Value) Path() *Path { return unboxed[Path](KindPath, v) }

// ParsePath reads an expression.
func ParsePath(text string) (*Path, error) { return parsePath(text, 0) }

func parsePath(text string, nesting int) (*Path, error) {
	if nesting > MaxPathNesting {
		return nil, fmt.Errorf("the expression is nested deeper than the nesting limit of %d", MaxPathNesting)
	}
	p := newPath(min(strings.Count(text, "/")+1, 16))
	for more := true; more; {
		if len(p.Steps) == MaxPathSteps {
			return nil, fmt.Errorf("the expression has more than the limit of %d iterators", MaxPathSteps)
		}
		iterator, rest, err := cutIterator(text)
		if err != nil {
			return nil, err
		}
		p.Steps = append(p.Steps, Step{})
		if err := p.Steps[len(p.Steps)-1].parse(iterator, nesting); err != nil {
			return nil, err
		}
		if text, more = strings.CutPrefix(rest, "/"); !more && rest != "" {
			return nil, fmt.Errorf("expected / after the iterator %s", iterator)
		}
	}
	return p, nil
}

// newPath makes a path with room for that many steps, in one allocation for the commonest lengths.
func newPath(steps int) *Path {
	switch steps {
	case 1:
		both := new(pathWith[[1]Step])
		both.Steps = both.room[:0]
		return &both.Path
	case 3:
		both := new(pathWith[[3]Step])
		both.Steps = both.room[:0]
		return &both.Path
	}
	return &Path{Steps: make([]Step, 0, steps)}
}

type pathWith[Room any] struct {
	Path
	room Room
}

// cutIterator splits off the first iterator and removes its quotes.
func cutIterator(text string) (iterator, rest string, err error) {
	switch {
	case strings.HasPrefix(text, `"`):
		return CutQuoted(text)
	case strings.HasPrefix(text, "{"), strings.HasPrefix(text, "={"):
		depth := 0
		for i := range len(text) {
			switch text[i] {
			case '{':
				depth++
			case '}':
				if depth--; depth == 0 {
					return text[:i+1], text[i+1:], nil
				}
			}
		}
		if depth > MaxPathNesting {
			return "", "", fmt.Errorf("the expression is nested deeper than the nesting limit of %d", MaxPathNesting)
		}
		return "", "", errors.New("a { in the expression is never closed")
	}
	if end := strings.IndexByte(text, '/'); end >= 0 {
		return text[:end], text[end:], nil
	}
	return text, "", nil
}

// CutQuoted reads the Hyperlambda string at the start of text, whose first byte is its quote mark.
func CutQuoted(text string) (content, rest string, err error) {
	const escapes, meanings = `\"'abfnrtv`, "\\\"'\a\b\f\n\r\t\v"
	var b strings.Builder
	for i := 1; i < len(text); i++ {
		c := text[i]
		if c == text[0] {
			return b.String(), text[i+1:], nil
		}
		if c == '\\' && i+1 < len(text) {
			i++
			which := strings.IndexByte(escapes, text[i])
			if which < 0 {
				return "", "", fmt.Errorf(`unknown escape \%.1s; write \\ for a backslash`, text[i:])
			}
			c = meanings[which]
		}
		b.WriteByte(c)
	}
	return "", "", fmt.Errorf("the quote %c is never closed", text[0])
}

// wholeStep returns the kind of a step that is always written the same, or else StepNamed.
func wholeStep(text string) StepKind {
	switch text {
	case "*":
		return StepChildren
	case "**":
		return StepDescendants
	case ".":
		return StepParent
	case "..":
		return StepRoot
	case "-":
		return StepPrevious
	case "+":
		return StepNext
	case "--":
		return StepBackwards
	case "#":
		return StepReference
	}
	return StepNamed
}

var prefixSteps = [256]StepKind{'!': StepOmitting, '@': StepNearest, '^': StepAncestor, '=': StepValued}

// parse fills in a zero step.
func (s *Step) parse(text string, nesting int) (err error) {
	s.Kind, s.Text, s.Name = wholeStep(text), text, text
	switch {
	case text == "", s.Kind != StepNamed:
	case text[0] == '{', strings.HasPrefix(text, "={"):
		if s.Kind = StepNamedBy; text[0] == '=' {
			s.Kind, text = StepValuedBy, text[1:]
		}
		if !strings.HasSuffix(text, "}") {
			return errors.New("a { in the expression is never closed")
		}
		s.Inner, err = parsePath(text[1:len(text)-1], nesting+1)
	case text[0] == '\\', prefixSteps[text[0]] != StepNamed:
		s.Kind, s.Name = prefixSteps[text[0]], text[1:]
	case text[0] == '[':
		err = s.parseBrackets()
	case text[0] <= '9' && text[0] != '.':
		if index, err := strconv.ParseInt(text, 10, 32); err == nil {
			s.Kind, s.Index = StepIndex, int32(index)
		}
	}
	return err
}

func (s *Step) parseBrackets() error {
	inside, closed := strings.CutSuffix(s.Text[1:], "]")
	if closed && strings.Contains(inside, "|") {
		s.Kind, s.Names = StepAnyName, strings.Split(inside, "|")
		return nil
	}
	from, to, _ := strings.Cut(inside, ",")
	skip, skipErr := strconv.ParseInt(strings.TrimSpace(from), 10, 32)
	count, countErr := strconv.ParseInt(strings.TrimSpace(to), 10, 32)
	if !closed || skipErr != nil || countErr != nil {
		return fmt.Errorf("the iterator %s is neither [skip,count] nor [name|name]", s.Text)
	}
	s.Kind, s.Index, s.Count = StepSlice, int32(skip), int32(count)
	return nil
}

var iteratorEscaper = strings.NewReplacer(`\`, `\\`, `"`, `\"`)

// String returns text that ParsePath reads back as p.
func (p *Path) String() string {
	var b strings.Builder
	for i := range p.Steps {
		if i > 0 {
			b.WriteByte('/')
		}
		text := p.Steps[i].Text
		if plain, rest, _ := cutIterator(text); plain != text || rest != "" || strings.Contains(text, "/") {
			text = `"` + iteratorEscaper.Replace(text) + `"`
		}
		b.WriteString(text)
	}
	return b.String()
}

// Size returns the bytes that p occupies.
func (p *Path) Size() int {
	size := ValueSize + cap(p.Steps)*int(unsafe.Sizeof(Step{}))
	for i := range p.Steps {
		step := &p.Steps[i]
		size += len(step.Text) + len(step.Names)*ValueSize
		if step.Inner != nil {
			size += step.Inner.Size()
		}
	}
	return size
}
