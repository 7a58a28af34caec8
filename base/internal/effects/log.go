package effects

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"slices"

	"github.com/xlc-vm/xlc/base/internal/hyper"
	"github.com/xlc-vm/xlc/base/internal/text"
	"github.com/xlc-vm/xlc/bytecode"
	"github.com/xlc-vm/xlc/bytecode/value"
	"github.com/xlc-vm/xlc/compiler/hyperlambda/shape"
)

// levelFatal is the level of log.fatal, which ends nothing.
const levelFatal = slog.LevelError + 4

func logEffects() []effect {
	logs := func(name string, level slog.Level, help string) effect {
		return effect{
			Signature: bytecode.Signature{Name: name, Group: "print", Min: 1, Max: bytecode.Many},
			usage:     "message; [attributes] | ; parts", help: help,
			onNode:   func(c call, n *value.Node) error { return c.logNode(level, n) },
			onValues: func(c call, args []value.Value) (value.Value, error) { return value.Nil, c.logValues(level, args) },
		}
	}
	return []effect{
		logs("log.debug", slog.LevelDebug, "Logs a message for debugging, with the children as its attributes."),
		logs("log.info", slog.LevelInfo, "Logs a message, with the children as its attributes."),
		logs("log.error", slog.LevelError, "Logs an error, with the children as its attributes."),
		logs("log.fatal", levelFatal, "Logs a grave error. The script goes on."),
	}
}

// logNode logs the subject with the children as attributes or, without a subject, runs the children and joins them.
func (c call) logNode(level slog.Level, n *value.Node) error {
	if err := c.Spend(n.Len()); err != nil {
		return err
	}
	e := logEntry{call: c, level: level}
	var message value.Value
	var err error
	if n.Value().IsNil() {
		message, err = value.ChildrenOf(n), e.runParts(n)
	} else if err = e.attachChildren(n); err == nil {
		message, err = n.Resolve(&c.Meter)
	}
	if err == nil {
		err = e.write([]value.Value{message})
	}
	if err == nil {
		n.Clear()
		n.SetValue(value.Nil)
	}
	return err
}

var errAttributeCount = errors.New("the count of attributes does not fit the arguments")

// logValues is the call from resolved code: a count of attributes, the name and the value of each, and then the parts
// of the message.
func (c call) logValues(level slog.Level, args []value.Value) error {
	if !args[0].IsWhole() || args[0].Int64() < 0 || args[0].Int64() > int64(len(args)-1)/2 {
		return errAttributeCount
	}
	e, parts := logEntry{call: c, level: level}, 1+2*int(args[0].Int64())
	for i := 1; i < parts; i += 2 {
		if err := e.attach(args[i].Str(), args[i+1]); err != nil {
			return err
		}
	}
	return e.write(args[parts:])
}

// logEntry is a line of the log that is being put together.
type logEntry struct {
	call
	level      slog.Level
	attributes []slog.Attr
	seen       map[string]bool
}

// The output that an entry and each of its attributes count for, beyond their text.
const entryOverhead, attributeOverhead = 32, 4

func (e *logEntry) runParts(n *value.Node) error {
	if trace := n.Child(shape.Trace); trace != nil && e.level >= slog.LevelError {
		if err := e.attachNode(trace); err != nil {
			return err
		}
		trace.Detach()
	}
	return hyper.RunChildren(e.Thread, n)
}

func (e *logEntry) attachChildren(n *value.Node) error {
	for child := range n.Children() {
		if err := e.attachNode(child); err != nil {
			return err
		}
	}
	return nil
}

func (e *logEntry) attachNode(n *value.Node) error {
	v, err := n.Resolve(&e.Meter)
	if err != nil {
		return err
	}
	return e.attach(n.Name(), v)
}

func (e *logEntry) attach(name string, v value.Value) error {
	if e.seen[name] {
		return fmt.Errorf("the entry has the name %s twice", value.Excerpt(name))
	} else if e.seen == nil {
		e.seen = map[string]bool{}
	}
	e.seen[name] = true
	content, err := text.Of(&e.Meter, v)
	at := len(e.attributes)
	switch name {
	case slog.TimeKey, slog.LevelKey, slog.MessageKey, slog.SourceKey:
		name = "script." + name // or it could pass for the handler's own
	case shape.Trace:
		if e.level >= slog.LevelError {
			at = 0
		}
	}
	e.attributes = slices.Insert(e.attributes, at, slog.String(name, content))
	return cmp.Or(err, e.charge(attributeOverhead+len(name)+len(content)))
}

func (e *logEntry) write(parts []value.Value) error {
	message, err := text.JoinValues(&e.Meter, parts, "")
	if err = cmp.Or(err, e.charge(entryOverhead+len(message))); err != nil || e.Logger == nil {
		return err
	}
	e.Logger.LogAttrs(e.Context(), e.level, message, e.attributes...)
	return e.Poll()
}

// charge counts bytes as output, and pays for a handler's quoting of them.
func (e *logEntry) charge(bytes int) error { return cmp.Or(e.ChargeOutput(bytes), e.Spend(2*bytes)) }
