package main

import (
	"errors"
	"strings"

	"github.com/xlc-vm/xlc/base"
)

// listFlag is a list with commas that may be given many times. It is nil until it is given, even if it stays empty.
type listFlag []string

func (l *listFlag) Type() string   { return "list" }
func (l *listFlag) String() string { return strings.Join(*l, ",") }

func (l *listFlag) Set(text string) error {
	if *l == nil {
		*l = listFlag{}
	}
	for entry := range strings.SplitSeq(text, ",") {
		if entry = strings.TrimSpace(entry); entry != "" {
			*l = append(*l, entry)
		}
	}
	return nil
}

// onceFlag is a text that a second use would silently replace.
type onceFlag string

func (o *onceFlag) Type() string   { return "string" }
func (o *onceFlag) String() string { return string(*o) }

func (o *onceFlag) Set(text string) error {
	if *o != "" || text == "" {
		return errors.New("give it once, and not empty")
	}
	*o = onceFlag(text)
	return nil
}

// languageFlag is the extension of a language, without its dot, or empty.
type languageFlag string

func (l *languageFlag) Type() string   { return "string" }
func (l *languageFlag) String() string { return string(*l) }

func (l *languageFlag) Set(text string) error {
	*l = languageFlag(text)
	if _, ok := l.get(); !ok {
		return errors.New("expected hl or x")
	}
	return nil
}

func (l *languageFlag) get() (language base.Language, given bool) {
	return base.LanguageOf("." + string(*l))
}
