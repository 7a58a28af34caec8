package stream

import (
	"context"
	"io"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestFormsEndWhereTheReaderWouldEndThem(t *testing.T) {
	forms := []string{
		"\uFEFF(a (b) c)", ` "x\") ("`, " ; (\n'sym", ` #\(`, ` #\space`, ` #\é`, " #(1 #\\) 2)", ` #/a\/(/`, "`(a ,@b)",
		" ,@(b)", ` a"b`, "(x ; )\n)", ")", " (unfinished \"",
	}
	r := Of(iotest.OneByteReader(strings.NewReader(strings.Join(forms, ""))))
	for _, want := range forms {
		got, err := r.Form(t.Context())
		require.NoError(t, err)
		assert.Equal(t, want, got)
	}
	_, err := r.Form(t.Context())
	assert.ErrorIs(t, err, io.EOF)
}

func TestCharactersAndBytesFollowAForm(t *testing.T) {
	r := Of(iotest.OneByteReader(strings.NewReader("(a)é\xffrest")))
	_, err := r.Form(t.Context())
	require.NoError(t, err)
	for _, want := range "é\uFFFD" {
		got, err := Of(r).Character(t.Context())
		require.NoError(t, err)
		assert.Equal(t, want, got)
	}
	rest, err := io.ReadAll(r)
	require.NoError(t, err)
	assert.Equal(t, "rest", string(rest))
}

func TestGivingUpLosesNothing(t *testing.T) {
	source, sink := io.Pipe()
	r := Of(source)
	go func() { _, _ = io.WriteString(sink, "(a ") }()
	ctx, cancel := context.WithTimeout(t.Context(), 10*time.Millisecond)
	defer cancel()
	_, err := r.Form(ctx)
	require.ErrorIs(t, err, context.DeadlineExceeded)

	go func() { _, _ = io.WriteString(sink, "b)") }()
	form, err := r.Form(t.Context())
	require.NoError(t, err)
	assert.Equal(t, "(a b)", form)
}

type endless byte

func (e endless) Read(p []byte) (int, error) {
	for i := range p {
		p[i] = byte(e)
	}
	return len(p), nil
}

func TestAnEndlessFormIsRefused(t *testing.T) {
	_, err := Of(endless('(')).Form(t.Context())
	assert.ErrorIs(t, err, ErrTooLong)
}
