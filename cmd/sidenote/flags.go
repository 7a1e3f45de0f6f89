package main

import (
	"errors"
	"fmt"
	"strconv"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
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

// durationFlag adds a flag that takes seconds or a duration, for which zero differs from none.
func durationFlag(flags *pflag.FlagSet, into **time.Duration, name, usage string) {
	flags.Func(name, usage, func(value string) error {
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
		*into = new(time.Duration(min(seconds, longestSeconds) * float64(time.Second)))
		return nil
	})
}
