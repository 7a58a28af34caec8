package base

import (
	"context"
	"errors"
	"io"
	"reflect"
	"strings"
	"unicode/utf8"

	"github.com/xlc-vm/xlc/base/internal/xlang/stream"
	"github.com/xlc-vm/xlc/bytecode/value"
	"github.com/xlc-vm/xlc/compiler/xlang/syntax"
)

// Unfinished reports whether x-lang source text ends inside a form, so that more text could complete it.
func Unfinished(source string) bool {
	_, err := syntax.ReadAll(source)
	return syntax.Unfinished(err)
}

func (s *Session) eachForm(ctx context.Context, name string, source io.Reader, yield func(Result, error) bool) {
	if reflect.ValueOf(source).Comparable() && source == s.base.rawStdin {
		source = s.base.stdin
	}
	forms, at := stream.Of(source), value.Position{Line: 1, Column: 1}
	for {
		text, err := forms.Form(ctx)
		if err != nil {
			if !errors.Is(err, io.EOF) {
				yield(Result{}, err)
			}
			return
		}
		// Text without a delimiter may still be several forms, as 8pm is.
		for reader, from := syntax.NewReader(text), 0; from < len(text); {
			_, err := reader.Next()
			piece := text[from:reader.Offset()]
			if err != nil {
				piece = text[from:]
			}
			if !errors.Is(err, io.EOF) && !yield(s.evalForms(ctx, name, piece, at)) {
				return
			}
			from, at = from+len(piece), shifted(endOf(piece), at)
		}
	}
}

// endOf returns the place just after a text.
func endOf(text string) value.Position {
	last := strings.TrimPrefix(text[strings.LastIndexByte(text, '\n')+1:], "\uFEFF")
	return value.Position{Line: int32(strings.Count(text, "\n") + 1), Column: int32(utf8.RuneCountInString(last) + 1)}
}

// shifted returns where a place in a text is in the file, given where the text starts.
func shifted(at, start value.Position) value.Position {
	if at.Line == 1 {
		at.Column += start.Column - 1
	}
	at.Line += start.Line - 1
	return at
}

// shiftAll shifts a list of places. The reader has bounded their nesting.
func shiftAll(place *syntax.Place, start value.Position) {
	for ; place != nil; place = place.Next {
		place.Position = shifted(place.Position, start)
		shiftAll(place.First, start)
	}
}
