package main

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/sidenote-lsp/sidenote/internal/handoff"
	"github.com/sidenote-lsp/sidenote/queue"
)

// flagError words a bad flag for a person. pflag passes on strconv's own errors.
func flagError(cmd *cobra.Command, err error) error {
	invalid, isValue := errors.AsType[*pflag.InvalidValueError](err)
	if _, isRaw := errors.AsType[*strconv.NumError](err); isValue && isRaw {
		reason := "it must be a whole number"
		if errors.Is(err, strconv.ErrRange) {
			reason = "it is out of range"
		} else if invalid.GetFlag().Value.Type() == "bool" {
			reason = "it must be true or false"
		}
		err = fmt.Errorf("invalid argument %q for %q flag: %s", invalid.GetValue(), "--"+invalid.GetFlag().Name, reason)
	}
	return fmt.Errorf("%w; see `%s --help`", err, cmd.CommandPath())
}

// longestSeconds is longer than anyone waits, and still fits in a [time.Duration].
const longestSeconds = 1e9

// timeoutFlag adds --timeout, and returns the function that limits a context by it.
func timeoutFlag(cmd *cobra.Command) func(context.Context) (context.Context, context.CancelFunc) {
	timeout := time.Duration(-1)
	cmd.Flags().Func("timeout", "give up after this many `SECONDS`, or a duration such as 5m (default: never)", func(value string) error {
		seconds, err := strconv.ParseFloat(value, 64)
		if err != nil {
			length, err := time.ParseDuration(value)
			if err != nil {
				return errors.New("it must be seconds or a duration, such as 90 or 5m")
			}
			seconds = length.Seconds()
		}
		if !(seconds >= 0) { // NaN too.
			return errors.New("it must be zero or more seconds")
		}
		timeout = time.Duration(min(seconds, longestSeconds) * float64(time.Second))
		return nil
	})
	return func(ctx context.Context) (context.Context, context.CancelFunc) {
		if timeout < 0 {
			return context.WithCancel(ctx)
		}
		return context.WithTimeout(ctx, timeout)
	}
}

// placeFlags adds the flags that name a place in a file, and fills them into a request.
func placeFlags(flags *pflag.FlagSet, request *handoff.Request) {
	flags.Func("range", "the bytes `START:END` of the file, end exclusive", func(value string) error {
		from, to, _ := strings.Cut(value, ":")
		start, badStart := strconv.Atoi(from)
		end, badEnd := strconv.Atoi(to)
		if badStart != nil || badEnd != nil {
			return errors.New("it must be two numbers, such as 120:131")
		}
		request.Range = []int{start, end}
		return nil
	})
	flags.Func("line", "the innermost block on line `N`", func(value string) error {
		line, err := strconv.Atoi(value)
		if request.Line = &line; err != nil {
			return errors.New("it must be a number")
		}
		return nil
	})
	textFlag(flags, &request.Quote, "quote", "the one place that reads `TEXT` when rendered")
}

// textFlag adds a flag for which the empty text differs from none.
func textFlag(flags *pflag.FlagSet, into **string, name, usage string) {
	flags.Func(name, usage, func(value string) error {
		*into = &value
		return nil
	})
}

// A partyFlag takes agent or human.
type partyFlag queue.Party

func (p *partyFlag) String() string { return string(*p) }

func (p *partyFlag) Type() string { return "agent|human" }

func (p *partyFlag) Set(value string) error {
	if party := queue.Party(value); party != queue.Agent && party != queue.Human {
		return errors.New("it must be agent or human")
	}
	*p = partyFlag(value)
	return nil
}

// args checks the number of arguments, and shows the command's form when it is wrong. A negative
// most means any number.
func args(least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, given []string) error {
		if len(given) < least || most >= 0 && len(given) > most {
			return usage(cmd)
		}
		return nil
	}
}

// usage is the error that shows a command's form.
func usage(cmd *cobra.Command) error {
	return fmt.Errorf("usage: %s %s", cmd.Parent().CommandPath(), cmd.Use)
}

const baseUsage = "compare with the merge base of HEAD and `REV` (default: the default branch)"

// diffFlags are those of a command that can review a change. --base implies --diff.
type diffFlags struct {
	diff bool
	base string
}

func (f *diffFlags) register(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&f.diff, "diff", false, "review the working tree's change, untracked files included")
	cmd.Flags().StringVar(&f.base, "base", "", "with --diff, "+baseUsage)
}

func (f *diffFlags) wanted() bool { return f.diff || f.base != "" }
