package effects

import (
	"cmp"
	"fmt"
	"log/slog"
	"strings"

	"github.com/xlc-vm/xlc/base/internal/hyper"
	"github.com/xlc-vm/xlc/base/internal/text"
	"github.com/xlc-vm/xlc/bytecode"
	"github.com/xlc-vm/xlc/bytecode/value"
)

// levelFatal is the level of log.fatal, which ends nothing.
const levelFatal = slog.LevelError + 4

func hostEffects() []effect {
	logs := func(name string, level slog.Level, help string) effect {
		return effect{
			Signature: bytecode.Signature{Name: name, Group: "print"},
			usage:     "message; [attributes] | ; parts", help: help,
			onNode: func(c call, n *value.Node) error { return c.log(level, n) },
		}
	}
	return []effect{
		logs("log.debug", slog.LevelDebug, "Logs a message for debugging, with the children as its attributes."),
		logs("log.info", slog.LevelInfo, "Logs a message, with the children as its attributes."),
		logs("log.error", slog.LevelError, "Logs an error, with the children as its attributes."),
		logs("log.fatal", levelFatal, "Logs a grave error. The script goes on."),
		{
			Signature: bytecode.Signature{
				Name: "config.get", Group: "config", Powers: bytecode.Pinnable, Max: 1,
				Subject: bytecode.Resolved, Runs: true, Children: bytecode.Listed, Clears: true,
			},
			help: "A setting that the host supplied, or else the default.", onValues: setting,
		},
	}
}

// maxKey bounds the bytes of a setting's key.
const maxKey = 4096

func setting(c call, args []value.Value) (value.Value, error) {
	if c.Settings == nil {
		return value.Nil, notGranted("any settings")
	}
	key, err := text.Required(&c.Meter, args[0], "the key")
	if err != nil {
		return value.Nil, err
	} else if len(key) > maxKey {
		return value.Nil, fmt.Errorf("the key is longer than %d bytes", maxKey)
	}
	stored := key
	_, found := c.Settings[key]
	if !found {
		if err := c.Spend(len(c.Settings) * (16 + len(key))); err != nil {
			return value.Nil, err
		}
		for other := range c.Settings {
			if strings.EqualFold(other, key) && (!found || other < stored) {
				stored, found = other, true
			}
		}
	}
	switch err := c.permit(key, stored, strings.ToLower(key)); {
	case err != nil:
		return value.Nil, err
	case found:
		return value.String(c.Settings[stored]), nil
	case len(args) == 1 || args[1].OrNil().IsNil():
		return value.Nil, nil
	}
	return text.Result(text.Of(&c.Meter, args[1]))
}

// The output that an entry and each of its attributes count for, beyond their text.
const entryOverhead, attributeOverhead = 32, 4

func (c call) log(level slog.Level, n *value.Node) error {
	var attributes []slog.Attr
	seen := map[string]bool{}
	attach := func(from *value.Node) error {
		name := from.Name()
		if seen[name] {
			return fmt.Errorf("the entry has the name %s twice", value.Excerpt(name))
		}
		seen[name] = true
		content, err := c.textOf(from)
		if name == slog.TimeKey || name == slog.LevelKey || name == slog.MessageKey || name == slog.SourceKey {
			name = "script." + name // or it could pass for the handler's own
		}
		attributes = append(attributes, slog.String(name, content))
		return cmp.Or(err, c.chargeLog(attributeOverhead+len(name)+len(content)))
	}
	if err := c.Spend(n.Len()); err != nil {
		return err
	}
	if trace := n.Child("exception"); trace != nil && level >= slog.LevelError {
		if err := attach(trace); err != nil {
			return err
		}
		trace.Detach()
	}
	message, err := c.message(n, attach)
	if err = cmp.Or(err, c.chargeLog(entryOverhead+len(message))); err != nil {
		return err
	}
	n.Clear()
	n.SetValue(value.Nil)
	if c.Logger == nil {
		return nil
	}
	c.Logger.LogAttrs(c.Context(), level, message, attributes...)
	return c.Poll()
}

// chargeLog counts bytes as output, and pays for a handler's quoting of them.
func (c call) chargeLog(bytes int) error { return cmp.Or(c.ChargeOutput(bytes), c.Spend(2*bytes)) }

// message returns the subject and attaches the children or, without a subject, runs the children and joins them.
func (c call) message(n *value.Node, attach func(*value.Node) error) (string, error) {
	if n.Value().IsNil() {
		if err := hyper.RunChildren(c.Thread, n); err != nil {
			return "", err
		}
		return text.JoinValues(&c.Meter, []value.Value{value.ChildrenOf(n)}, "")
	}
	for child := range n.Children() {
		if err := attach(child); err != nil {
			return "", err
		}
	}
	return c.textOf(n)
}
