package main

import (
	"fmt"
	"log/slog"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/xlc-vm/xlc/base"
	"github.com/xlc-vm/xlc/bytecode"
)

// sandbox holds the flags that every command shares: how a script is read, what it may call and what it may spend.
type sandbox struct {
	language          languageFlag
	only, allow, deny listFlag
	vocabulary        []string
	read, write       onceFlag
	net, extern       listFlag
	config            []string
	// limits are the options of the limit flags that were given.
	limits                      []base.Option
	static, trusted, noOptimize bool
}

func (s *sandbox) register(root *cobra.Command) {
	flags := root.PersistentFlags()
	flags.Var(&s.language, "lang", "the language, `hl|x`, where no extension tells it")
	flags.BoolVar(&s.noOptimize, "no-optimize", false, "compile to the general form, without resolving or fusing")

	flags.Var(&s.only, "only", "grant only this `LIST` of names, prefixes (math.*) and groups (@pure), in place of "+
		strings.Join(base.DefaultVocabulary(), ","))
	flags.StringArrayVar(&s.vocabulary, "vocabulary", nil, "like --only, from a `FILE` with an entry per line")
	flags.Var(&s.allow, "allow", "grant this `LIST` too")
	flags.Var(&s.deny, "deny", "withhold this `LIST`, whatever grants it")
	flags.Var(&s.read, "allow-read", "grant reading within `DIR`, which scripts see as /")
	flags.Var(&s.write, "allow-write", "grant writing within `DIR`, which scripts see as /")
	flags.Var(&s.net, "allow-net", "grant HTTP requests to `HOST[:PORT]`")
	flags.StringArrayVar(&s.config, "config", nil, "grant config.get, and give it the setting `KEY=VALUE`")
	flags.BoolVar(&s.static, "static", false, "refuse a script that builds code at run time")

	s.registerLimits(flags)
	flags.BoolVar(&s.trusted, "trusted", false, "lift every limit that is not given; the script is still verified")

	for _, name := range [...]string{"only", "allow", "deny"} {
		cobra.CheckErr(root.RegisterFlagCompletionFunc(name, completeEntries))
	}
	extensions := cobra.FixedCompletions([]string{"hl", "x"}, cobra.ShellCompDirectiveNoFileComp)
	cobra.CheckErr(root.RegisterFlagCompletionFunc("lang", extensions))
}

// registerExtern is for the commands that do not run the script.
func (s *sandbox) registerExtern(flags *pflag.FlagSet) {
	flags.Var(&s.extern, "extern", "declare a `LIST` of functions that a Go host will bind")
}

// newBase returns the base that the flags describe, changed by more options. Logs go to standard error.
func (a *app) newBase(more ...base.Option) (*base.Base, error) {
	options, err := a.options()
	if err != nil {
		return nil, err
	}
	options = append(options, base.Logger(slog.New(slog.NewTextHandler(a.stderr, nil))))
	return base.New(append(options, more...)...)
}

// replacesVocabulary reports whether the flags do without the default vocabulary.
func (s *sandbox) replacesVocabulary() bool { return s.only != nil || s.vocabulary != nil }

func (s *sandbox) options() ([]base.Option, error) {
	options := []base.Option{base.Allow(s.only...), base.Allow(s.allow...), base.Deny(s.deny...), base.Extern(s.extern...)}
	when := func(given bool, option base.Option) {
		if given {
			options = append(options, option)
		}
	}
	when(!s.replacesVocabulary(), base.Allow(base.DefaultVocabulary()...))
	for _, file := range s.vocabulary {
		entries, err := readVocabulary(file)
		if err != nil {
			return nil, err
		}
		options = append(options, base.Allow(entries...))
	}
	for _, setting := range s.config {
		key, value, ok := strings.Cut(setting, "=")
		if !ok {
			return nil, fmt.Errorf("--config takes KEY=VALUE, and %q has no =", setting)
		}
		options = append(options, base.Config(key, value))
	}
	when(s.read != "", base.AllowRead(string(s.read)))
	when(s.write != "", base.AllowWrite(string(s.write)))
	when(len(s.net) > 0, base.AllowNet(s.net...))
	when(s.static, base.Static())
	when(s.noOptimize, base.NoOptimize())
	when(s.trusted, base.Trusted())
	return append(options, s.limits...), nil
}

// readVocabulary returns a file's lines, but for those that are blank or start with #.
func readVocabulary(file string) ([]string, error) {
	text, err := os.ReadFile(file)
	if err != nil {
		return nil, fmt.Errorf("cannot read the vocabulary: %w", err)
	}
	var entries []string
	for _, line := range bytecode.SourceLines(string(text)) {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
			entries = append(entries, line)
		}
	}
	return entries, nil
}

// howToGrant names the flag that would let a script call a slot.
func (s *sandbox) howToGrant(slot, group string) string {
	if s.denies(slot) {
		return "--deny withholds it"
	}
	return "grant it with " + grantingFlag(slot, group)
}

func grantingFlag(entry, group string) string {
	switch group {
	case "read", "write":
		return "--allow-" + group + " DIR"
	case "net":
		return "--allow-net HOST"
	case "config":
		return "--config KEY=VALUE"
	}
	if strings.ContainsAny(entry, "*?!<>&|~") {
		entry = "'" + entry + "'"
	}
	return "--allow " + entry
}

func (s *sandbox) denies(name string) bool {
	if len(s.deny) == 0 {
		return false
	}
	b, err := base.New(base.Allow(name), base.Deny(s.deny...))
	return err == nil && !slices.ContainsFunc(allSlots(b), func(slot base.Slot) bool { return slot.Granted && slot.Name == name })
}
