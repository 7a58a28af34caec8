package batch

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"
	"time"
)

const (
	// A worker sizes its jobs to take about jobTime, so that slow records are shared out and quick ones come in bulk.
	jobTime = time.Millisecond
	// jobsAhead is how many jobs, for each worker, may wait for their turn to be written.
	jobsAhead = 8
	// pieceSize is the output at which a worker hands over what it has, before its job is done.
	pieceSize = 256 << 10
)

// run is a batch that is under way.
type run struct {
	*plan
	out     io.Writer
	summary Summary

	// feeding guards feed. Its holder also queues the job's output, which keeps the queue in the order of the input.
	feeding sync.Mutex
	feed    feed
	drained bool
	queue   chan chan *piece
	// evaluating is shared by the workers that are running scripts.
	evaluating sync.RWMutex
	// joining guards evaluators.
	joining    sync.Mutex
	evaluators []*Evaluator
}

// piece is output for some of the records of a job, or else the fault that ends the batch there.
type piece struct {
	lines, failures          []byte
	records, failed, matched int64
	err                      error
}

var pieces = sync.Pool{New: func() any { return new(piece) }}

func (r *run) execute(parent context.Context) error {
	ctx, cancel := context.WithCancel(parent)
	defer cancel()
	r.queue = make(chan chan *piece, jobsAhead*r.Workers)
	for range r.Workers {
		go r.work(ctx)
	}
	err := r.writeAll(ctx)
	cancel()
	r.evaluating.Lock()
	defer r.evaluating.Unlock()
	r.joining.Lock()
	defer r.joining.Unlock()
	if err == nil || errors.Is(err, ErrStopped) {
		r.summary.Missing, r.summary.Untyped = r.missing(r.evaluators), r.untyped(r.evaluators)
	}
	return err
}

func (r *run) work(ctx context.Context) {
	// What a worker allocates for itself does not share cache lines with another's.
	e := r.newEvaluator()
	defer e.Close()
	r.joining.Lock()
	r.evaluators = append(r.evaluators, e)
	r.joining.Unlock()

	var records []span
	for size := 1; ; {
		var j job
		var output chan *piece
		if j, records, output = r.take(ctx, size, records[:0]); output == nil {
			return
		}
		start := time.Now()
		r.evaluate(ctx, e, j, records, output)
		fitting := int64(len(j.text)) * int64(jobTime) / int64(time.Since(start)+1)
		size = int(max(1, min(fitting, 4*int64(len(j.text)), readSize)))
	}
}

// take returns the next job and where its output goes, which is nil if there is no more to do.
func (r *run) take(ctx context.Context, size int, records []span) (j job, _ []span, output chan *piece) {
	r.feeding.Lock()
	defer r.feeding.Unlock()
	if r.drained {
		return j, nil, nil
	}
	err := ctx.Err()
	if err == nil {
		j, records, err = r.feed.next(size, records)
	}
	if output = make(chan *piece, 1); err != nil {
		output <- &piece{err: err}
	}
	if !send(ctx, r.queue, output) || err != nil {
		r.drained = true
		r.feed.source.close()
		return j, nil, nil
	}
	return j, records, output
}

func (r *run) evaluate(ctx context.Context, e *Evaluator, j job, records []span, output chan<- *piece) {
	r.evaluating.RLock()
	defer r.evaluating.RUnlock()
	if ctx.Err() != nil {
		return
	}
	p := pieces.Get().(*piece)
	p.lines = append(p.lines, j.heading...)
	e.rows.table = j.table
	line, counted := j.line, 0
	for i, at := range records {
		text := j.text[at.start:at.end]
		var fault error
		var matched bool
		if p.lines, matched, fault = e.evaluate(ctx, p.lines, text); matched {
			p.matched++
		}
		if p.records++; i == 0 {
			e.learnNames(text)
		}
		if fault != nil {
			if ctx.Err() != nil {
				return
			}
			line, counted = line+int64(strings.Count(j.text[counted:at.start], j.lineEnd)), at.start
			where := place{file: j.name, line: line}
			if j.isArray {
				where.item = j.items + int64(i) + 1
			}
			if r.addFailure(p, e, where, fault); p.err != nil {
				break
			}
		}
		if len(p.lines)+len(p.failures) >= pieceSize {
			// A large piece waits here, rather than in the queue, until it is being written.
			if !send(ctx, output, p) || !send(ctx, output, new(piece)) {
				return
			}
			p = pieces.Get().(*piece)
		}
	}
	if send(ctx, output, p) {
		close(output)
	}
}

func (r *run) addFailure(p *piece, e *Evaluator, where place, fault error) {
	if p.failed++; r.Filter {
		p.failures = e.appendFailure(p.failures, where, fault)
	} else {
		p.lines = e.appendFailure(p.lines, where, fault)
	}
	if r.FailFast {
		p.err = ErrStopped
	}
}

// writeAll writes the output of each job in turn.
func (r *run) writeAll(ctx context.Context) error {
	for {
		output, _ := receive(ctx, r.queue)
		for p, ok := receive(ctx, output); ok; p, ok = receive(ctx, output) {
			if err := r.write(p); err == io.EOF { //nolint:errorlint // the feed's own, and not a writer's
				return nil
			} else if err != nil {
				return err
			}
		}
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
	}
}

func (r *run) write(p *piece) error {
	if len(p.lines) > 0 {
		if _, err := r.out.Write(p.lines); err != nil {
			return fmt.Errorf("cannot write the output: %w", err)
		}
	}
	if len(p.failures) > 0 {
		_, _ = r.Failures.Write(p.failures) // the summary counts them, so the output need not be lost with them
	}
	s := &r.summary
	s.Records, s.Failed, s.Matched, s.Read = s.Records+p.records, s.Failed+p.failed, s.Matched+p.matched, r.feed.read.Load()
	err := p.err
	if r.Progress != nil {
		r.Progress(*s)
	}
	if cap(p.lines)+cap(p.failures) <= 2*pieceSize {
		*p = piece{lines: p.lines[:0], failures: p.failures[:0]}
		pieces.Put(p)
	}
	return err
}

func send[T any](ctx context.Context, to chan<- T, item T) bool {
	select {
	case to <- item:
		return true
	case <-ctx.Done():
		return false
	}
}

func receive[T any](ctx context.Context, from <-chan T) (item T, ok bool) {
	select {
	case item, ok = <-from:
	case <-ctx.Done():
	}
	return item, ok
}
