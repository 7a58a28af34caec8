// Command xlc compiles, checks and runs scripts that you do not trust, in Hyperlambda or x-lang.
//
// It holds flags and printing only: everything that it does, a Go program can do with package base.
package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"runtime/debug"

	"github.com/spf13/cobra"
)

//go:generate go test -run TestPage -update

// version is set by the linker for a release.
var version string

// app is one use of the command: its standard streams, and the flags that all its subcommands share.
type app struct {
	stdin          io.Reader
	stdout, stderr io.Writer
	sandbox
}

func main() {
	growStack()
	a := &app{stdin: os.Stdin, stdout: os.Stdout, stderr: os.Stderr}
	os.Exit(a.execute(context.Background(), os.Args[1:]))
}

// execute carries out a command line, reports any failure, and returns the exit status.
func (a *app) execute(ctx context.Context, args []string) int {
	root := a.rootCommand()
	root.SetArgs(args)
	err := root.ExecuteContext(ctx)
	if err != nil && len(args) > 0 && namedLikeScript(args[0]) {
		err = fmt.Errorf("name a command before the script, as in: xlc run %s", args[0])
	}
	a.report(err)
	return int(statusOf(err))
}

func (a *app) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "xlc",
		Short: "Run scripts that you do not trust, fast",
		Long: `xlc runs Hyperlambda (.hl) and x-lang (.x) scripts, and their bytecode (.xlb).

A script can call only the slots in its vocabulary, which is proved before it runs, and what it may spend is limited.
The default vocabulary touches no file, network or environment.

Exit status: 0 done, 1 the script failed, 2 bad usage or unreadable input, 3 refused before running,
4 a limit was reached.`,
		Example: `  xlc run rule.hl --input '{"price": 120}'
  xlc check rule.hl --only 'if,mt,math.*,return'
  xlc batch rule.hl orders.jsonl`,
		Version:       currentVersion(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetIn(a.stdin)
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error { return usageError(cmd, "%w", err) })
	a.register(root)
	root.AddCommand(
		a.runCommand(),
		a.checkCommand(),
		a.buildCommand(),
		a.disasmCommand(),
		a.batchCommand(),
		a.benchCommand(),
		a.replCommand(),
		a.slotsCommand(),
	)
	return root
}

func currentVersion() string {
	if info, ok := debug.ReadBuildInfo(); version == "" && ok {
		return info.Main.Version
	}
	return version
}
