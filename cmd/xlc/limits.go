package main

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/xlc-vm/xlc/base"
)

// limitFlag returns the name of the flag that limits a resource.
func limitFlag(resource base.Resource) string {
	switch resource {
	case base.ResourceOutput:
		return "max-output"
	case base.ResourceTime:
		return "timeout"
	}
	return string(resource)
}

func (s *sandbox) registerLimits(flags *pflag.FlagSet) {
	limit := func(resource base.Resource, help, usual string, parse func(string) (int64, error), option func(int64) base.Option) {
		flags.Func(limitFlag(resource), help+", or none (default "+usual+")", func(text string) (err error) {
			n := int64(base.Unlimited)
			if text != "none" {
				n, err = parse(text)
			}
			s.limits = append(s.limits, option(n))
			return err
		})
	}
	usual := base.DefaultLimits()
	limit(base.ResourceFuel, "the `UNITS` of work per run, about one an instruction", strconv.FormatInt(usual.Fuel, 10),
		parseAmount, base.Fuel)
	limit(base.ResourceMemory, "the `BYTES` that a run can hold at once", showBytes(float64(usual.Memory)), parseAmount,
		base.Memory)
	limit(base.ResourceDepth, "the `CALLS` under way at once", strconv.FormatInt(usual.Depth, 10), parseAmount, base.Depth)
	limit(base.ResourceOutput, "the `BYTES` that a run can print, log and store", showBytes(float64(usual.Output)), parseAmount,
		base.MaxOutput)
	limit(base.ResourceTime, "the wall `TIME` per run", usual.Timeout.String(), parseTime,
		func(n int64) base.Option { return base.Timeout(time.Duration(n)) })
}

// parseAmount reads a number with an optional unit: 5000, 1e9, 10M, 64MB or 64MiB.
func parseAmount(text string) (int64, error) {
	number, step := strings.TrimSuffix(strings.ToLower(text), "b"), 1000.0
	if rest, binary := strings.CutSuffix(number, "i"); binary {
		number, step = rest, 1024
	}
	unit := 1.0
	for scale, prefixes := step, "kmgt"; prefixes != "" && unit == 1; scale, prefixes = scale*step, prefixes[1:] {
		if rest, found := strings.CutSuffix(number, prefixes[:1]); found {
			number, unit = rest, scale
		}
	}
	n, err := strconv.ParseFloat(strings.TrimSpace(number), 64)
	if err != nil || !(n >= 0 && n*unit <= base.Unlimited) {
		return 0, errors.New("expected an amount such as 5000, 10M or 64MiB, or none")
	}
	return int64(n * unit), nil
}

func parseTime(text string) (int64, error) {
	d, err := time.ParseDuration(text)
	if err != nil || d < 0 {
		return 0, errors.New("expected a time such as 500ms, 10s or 2m, or none")
	}
	return int64(d), nil
}

func showBytes(n float64) string {
	units := []string{"B", "KiB", "MiB", "GiB", "TiB"}
	for ; n >= 1024 && len(units) > 1; units = units[1:] {
		n /= 1024
	}
	return fmt.Sprintf("%.4g%s", n, units[0])
}
