// Package stream takes x-lang forms and characters from an input that may keep its readers waiting, such as standard
// input. It never waits for more than the form or character needs, nor beyond the end of a context.
package stream

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/xlc-vm/xlc/bytecode"
)

// Reader buffers an input. All who read that input must share one Reader, which is safe for concurrent use.
type Reader struct {
	source io.Reader
	// turn holds a token while someone is reading.
	turn     chan struct{}
	buffered []byte
	// ended is the error that the source gave after what is buffered.
	ended error
	// arriving is the read that is under way, if any. It outlasts a caller who gives up, so that nothing is lost.
	arriving chan piece
}

type piece struct {
	bytes []byte
	err   error
}

const pieceSize = 16 << 10

// Of returns a Reader of source, which is source itself if that is one.
func Of(source io.Reader) *Reader {
	if r, ok := source.(*Reader); ok {
		return r
	}
	return &Reader{source: source, turn: make(chan struct{}, 1)}
}

// ErrTooLong is the failure of a form that is larger than any source may be.
var ErrTooLong = fmt.Errorf("a form is larger than the limit of %d bytes", bytecode.MaxSourceSize)

// scanner looks ahead in a Reader.
type scanner struct {
	*Reader
	ctx context.Context
	at  int
	// err is why there was no byte to look at.
	err error
}

// take removes the bytes that scan passes. If there are none, or the wait for more failed, it gives the reason.
func (r *Reader) take(ctx context.Context, scan func(*scanner)) ([]byte, error) {
	select {
	case r.turn <- struct{}{}:
		defer func() { <-r.turn }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	s := scanner{Reader: r, ctx: ctx}
	if scan(&s); s.err != nil && (s.at == 0 || !errors.Is(s.err, io.EOF)) {
		return nil, s.err
	}
	taken := r.buffered[:s.at]
	r.buffered = r.buffered[s.at:]
	return taken, nil
}

// has reports whether there are n bytes beyond those passed, and waits for them if need be.
func (s *scanner) has(n int) bool {
	for s.at+n > len(s.buffered) && s.err == nil {
		if s.err = s.ended; s.err == nil {
			s.err = s.fill()
		}
	}
	return s.at+n <= len(s.buffered)
}

// fill waits for more. An io.Reader cannot be interrupted, so another goroutine calls it.
func (s *scanner) fill() error {
	if len(s.buffered) > bytecode.MaxSourceSize {
		s.buffered, s.ended = nil, io.EOF
		return ErrTooLong
	}
	if s.arriving == nil {
		s.arriving = make(chan piece, 1)
		go func(source io.Reader, arriving chan<- piece) {
			bytes := make([]byte, pieceSize)
			n, err := source.Read(bytes)
			arriving <- piece{bytes[:n], err}
		}(s.source, s.arriving)
	}
	select {
	case p := <-s.arriving:
		s.buffered, s.ended, s.arriving = append(s.buffered, p.bytes...), p.err, nil
		return nil
	case <-s.ctx.Done():
		return s.ctx.Err()
	}
}

// Read implements io.Reader.
func (r *Reader) Read(p []byte) (int, error) {
	taken, err := r.take(context.Background(), func(s *scanner) {
		if len(p) > 0 && s.has(1) {
			s.at = min(len(p), len(s.buffered))
		}
	})
	return copy(p, taken), err
}

// Character returns the next character, or io.EOF.
func (r *Reader) Character(ctx context.Context) (rune, error) {
	taken, err := r.take(ctx, (*scanner).character)
	c, _ := utf8.DecodeRune(taken)
	return c, err
}

func (s *scanner) character() {
	for n := 1; s.has(n) && !utf8.FullRune(s.buffered[s.at:]); {
		n++
	}
	_, size := utf8.DecodeRune(s.buffered[min(s.at, len(s.buffered)):])
	s.at += size
}

// Form returns the text of the next form, after any blanks and comments, or io.EOF. It finds only where the form ends:
// the text may be wrong or unfinished, and the last may be all blank.
func (r *Reader) Form(ctx context.Context) (string, error) {
	taken, err := r.take(ctx, (*scanner).form)
	return string(taken), err
}

const (
	blanks = " \t\n\v\f\r"
	// prefixes are the marks that go before a form.
	prefixes = "'`,"
)

func (s *scanner) form() {
	for depth := 0; s.has(1); {
		c := s.buffered[s.at]
		s.at++
		switch {
		case c == ';':
			s.skipTo("\n\r")
			continue
		case c == ',' && s.skip('@'), strings.IndexByte(blanks+prefixes, c) >= 0:
			continue
		case c == 0xEF && s.skip(0xBB) && s.skip(0xBF): // a byte order mark
			continue
		case c == '(', c == '#' && s.skip('('):
			depth++
		case c == ')':
			depth--
		case c == '"':
			s.delimited('"')
		case c == '#' && s.skip('/'):
			s.delimited('/')
		case c == '#' && s.skip('\\'):
			named := s.startsLower()
			for s.character(); named && s.startsLower(); {
				s.at++
			}
		default:
			s.skipTo(blanks + prefixes + "();")
		}
		if depth <= 0 {
			return
		}
	}
}

func (s *scanner) startsLower() bool { return s.has(1) && s.buffered[s.at]-'a' <= 'z'-'a' }

func (s *scanner) skip(c byte) bool {
	found := s.has(1) && s.buffered[s.at] == c
	if found {
		s.at++
	}
	return found
}

func (s *scanner) skipTo(stops string) {
	for s.has(1) && strings.IndexByte(stops, s.buffered[s.at]) < 0 {
		s.at++
	}
}

// delimited passes the next end byte that no backslash protects.
func (s *scanner) delimited(end byte) {
	for s.has(1) && !s.skip(end) {
		if s.skip('\\'); s.has(1) {
			s.at++
		}
	}
}
