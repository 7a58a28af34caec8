package main

import (
	"bufio"
	"io"
	"sync"
)

// buffered is standard output, written in large pieces unless a person is watching it.
type buffered struct {
	// Input is read on another goroutine, which flushes.
	lock    sync.Mutex
	out     *bufio.Writer
	watched bool
}

func (a *app) buffer() *buffered {
	return &buffered{out: bufio.NewWriter(a.stdout), watched: isTerminal(a.stdout)}
}

func (b *buffered) Write(p []byte) (int, error) {
	b.lock.Lock()
	defer b.lock.Unlock()
	n, err := b.out.Write(p)
	if b.watched {
		err = b.out.Flush()
	}
	return n, err
}

func (b *buffered) Flush() error {
	b.lock.Lock()
	defer b.lock.Unlock()
	return b.out.Flush()
}

// before returns in, made to send what has been printed before it waits for more.
func (b *buffered) before(in io.Reader) io.Reader { return &flushing{b, in} }

type flushing struct {
	out *buffered
	in  io.Reader
}

func (f *flushing) Read(p []byte) (int, error) {
	if err := f.out.Flush(); err != nil {
		return 0, err
	}
	return f.in.Read(p)
}
