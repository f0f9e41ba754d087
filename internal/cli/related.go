package cli

import (
	"context"
	"strings"

	"github.com/spf13/pflag"

	"github.com/educe-ilp/educe"
	"github.com/educe-ilp/educe/internal/database"
)

func relatedFeature() feature {
	return feature{sourceFlags: func(flags *pflag.FlagSet, load *educe.LoadOptions) {
		o := &load.Related
		flags.StringArrayVar(&o.Tables, "related", nil, "a `FILE` with a table to join, or in a database SCHEMA.TABLE (repeatable)")
		flags.StringVar(&o.Table, "table", "", "the `NAME` of the target table in a folder or a database")
		flags.StringVar(&o.Where, "where", "", "use only the target rows that meet this `CONDITION` in SQL")
		flags.StringArrayVar(&o.Joins, "join", nil, "join `TABLE.COLUMN=TABLE.COLUMN`, whatever is found (repeatable)")
		flags.StringArrayVar(&o.AsOf, "as-of", nil, "learn only from related rows dated before this `COLUMN`; TABLE.COLUMN dates a related table")
		positiveFlag(flags, &o.Sample, "sample", "learn from about `N` target rows of a database, and count errors there")
	}}
}

// showRelated tells how the tables were joined, dated and sampled.
func showRelated(out *report, r *educe.RelatedResult) error {
	if r == nil {
		return nil
	}
	if len(r.Joins) > 0 {
		out.line("Joins (--join changes one):")
	}
	for _, j := range r.Joins {
		var pairs []string
		for i := range j.FromColumns {
			pairs = append(pairs, j.From+"."+j.FromColumns[i]+" = "+j.To+"."+j.ToColumns[i])
		}
		by := j.By
		if by == "names" || by == "values" {
			by = "found by " + by
		}
		out.line("  %s (%s)", strings.Join(pairs, ", "), by)
	}
	if r.Unused != nil {
		out.line("Not reached: %s", strings.Join(r.Unused, ", "))
	}
	if r.AsOf != "" {
		out.line("Only rows dated before %s are used, by %s (--as-of changes this).", r.AsOf, strings.Join(r.DatedBy, ", "))
	}
	return out.setAll(r)
}

// forServers returns the context of a command. If an argument is the address of a server, a signal ends
// the context rather than the process, so that the server is told to stop. hide takes their secrets out of a message.
func forServers(ctx context.Context, args []string) (_ context.Context, stop func(), hide *strings.Replacer) {
	var pairs []string
	for _, arg := range args {
		if _, value, ok := strings.Cut(arg, "="); ok && strings.HasPrefix(arg, "-") {
			arg = value
		}
		if database.IsAddress(arg) {
			pairs = append(pairs, arg, database.Redact(arg))
		}
	}
	if stop = func() {}; pairs != nil {
		ctx, stop = interruptible(ctx)
	}
	return ctx, stop, strings.NewReplacer(pairs...)
}
