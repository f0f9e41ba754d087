package cli

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/educe-ilp/educe/internal/diag"
)

// flagError suggests the flag that an unknown one is a misspelling of.
func flagError(cmd *cobra.Command, err error) error {
	if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok {
		var names []string
		cmd.Flags().VisitAll(func(f *pflag.Flag) { names = append(names, f.Name) })
		if near, ok := diag.Nearest(unknown.GetSpecifiedName(), names); ok {
			return fmt.Errorf("%w; did you mean --%s?", err, near)
		}
	}
	return fmt.Errorf("%w; see %s --help", err, cmd.CommandPath())
}

// positiveFlag declares a flag that takes a whole number above zero.
func positiveFlag[N int | int64](flags *pflag.FlagSet, n *N, name, usage string) {
	flags.Func(name, usage, func(text string) error {
		value, err := strconv.ParseInt(text, 10, 0)
		if err != nil || value <= 0 {
			return errors.New("give a whole number above zero")
		}
		*n = N(value)
		return nil
	})
}

// durationFlag declares a flag that takes a time such as 90s or 2m. A bare number is seconds.
func durationFlag(flags *pflag.FlagSet, d *time.Duration, name, usage string) {
	flags.Func(name, usage, func(text string) (err error) {
		if *d, err = time.ParseDuration(text); err != nil {
			*d, err = time.ParseDuration(text + "s")
		}
		if err != nil || *d <= 0 {
			return errors.New("give a time above zero, such as 30, 500ms or 2m")
		}
		return nil
	})
}

// sizeFlag declares a flag that takes bytes, such as 500MB or 2G. A bare number is megabytes.
func sizeFlag(flags *pflag.FlagSet, bytes *int64, name, usage string) {
	flags.Func(name, usage, func(text string) error {
		text = strings.ToUpper(text)
		digits := strings.TrimRight(text, "KMGTIB ")
		unit := strings.TrimSuffix(strings.TrimSpace(text[len(digits):]), "IB")
		scale := map[string]float64{
			"K": 1 << 10, "KB": 1 << 10, "": 1 << 20, "M": 1 << 20, "MB": 1 << 20,
			"G": 1 << 30, "GB": 1 << 30, "T": 1 << 40, "TB": 1 << 40,
		}[unit]
		number, err := strconv.ParseFloat(digits, 64)
		if size := number * scale; err == nil && size >= 1 && size < math.MaxInt64 {
			*bytes = int64(size)
			return nil
		}
		return errors.New("give a size such as 500MB or 2GB")
	})
}

// numberFlag declares a flag that takes any finite number, and is nil unless it is given.
func numberFlag(flags *pflag.FlagSet, number **float64, name, usage string) {
	flags.Func(name, usage, func(text string) error {
		value, err := strconv.ParseFloat(text, 64)
		if err != nil || math.IsNaN(value) || math.IsInf(value, 0) {
			return errors.New("give a number")
		}
		*number = &value
		return nil
	})
}
