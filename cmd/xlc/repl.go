package main

import (
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/xlc-vm/xlc/base"
)

func (a *app) replCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "repl",
		Short: "Evaluate x-lang or Hyperlambda as you type it",
		Long: `Evaluate x-lang form by form, or with --lang hl Hyperlambda, where an empty line ends each piece.

Each evaluation has the full limits. Tab completes a name, Ctrl-C stops an evaluation and Ctrl-D leaves.
Without a terminal there is no prompt: echoes go to standard output, and errors to standard error.`,
		Example: `  xlc repl
  xlc repl --lang hl --allow-read .
  echo '(+ 1 2)' | xlc repl`,
		Args:              arguments(0, 0),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, _ []string) error {
			r := &repl{app: a, language: base.XLang, out: a.buffer()}
			if language, given := a.language.get(); given {
				r.language = language
			}
			if r.interactive = isTerminal(a.stdin) && isTerminal(a.stdout); r.interactive {
				return r.converse(cmd.Context())
			}
			in := r.out.before(a.stdin)
			if err := r.start(in); err != nil {
				return err
			}
			return r.evaluate(cmd.Context(), in)
		},
	}
}

type repl struct {
	*app
	language    base.Language
	session     *base.Session
	out         *buffered
	interactive bool
}

// start makes the session, whose scripts read from in.
func (r *repl) start(in io.Reader) error {
	b, err := r.newBase(base.Output(r.out), base.Stdin(in))
	if err == nil {
		r.session = b.Session(r.language)
	}
	return err
}

// evaluate echoes each result in the source, and reports each failure.
func (r *repl) evaluate(ctx context.Context, source io.Reader) error {
	for result, err := range r.session.EvalEach(ctx, "<stdin>", source) {
		if err == nil {
			err = r.echo(result)
		}
		if err == nil {
			continue
		}
		if flushErr := r.out.Flush(); flushErr != nil {
			return flushErr
		}
		if ctx.Err() != nil {
			r.show(red, "\n*** ERROR: interrupted")
			break
		}
		r.complain(err)
	}
	return r.out.Flush()
}

func (r *repl) echo(result base.Result) error {
	text, err := result.Text()
	if err != nil {
		return err
	}
	if r.language == base.XLang {
		text += "\n"
	}
	_, err = fmt.Fprint(r.out, text)
	return err
}

func (r *repl) complain(err error) {
	diagnostics := r.diagnostics(err)
	if diagnostics == nil {
		diagnostics = []base.Diagnostic{{Message: err.Error()}}
	}
	for _, d := range diagnostics {
		// x-lang's REPL shows an unbound name without the closing quote that a guard sees.
		if strings.HasPrefix(d.Message, "Unbound SYMBOL '") {
			d.Message = strings.TrimSuffix(d.Message, "'")
		}
		if r.language == base.Hyperlambda && d.Line > 0 {
			d.Message = fmt.Sprintf("line %d: %s", d.Line, d.Message)
		}
		if r.interactive && d.Mend != "" {
			d.Message += "\n  " + d.Mend
		}
		r.show(red, "*** ERROR: "+d.Message)
	}
}
