package cli

import (
	"errors"
	"net/url"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/educe-ilp/educe"
	"github.com/educe-ilp/educe/internal/recommend"
	"github.com/educe-ilp/educe/internal/web"
	"github.com/educe-ilp/educe/internal/web/picker"
)

func serveCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "serve MODEL TABLE",
		Short: "Offer explanations of each row on a page, and learn which ones help",
		Long: `Serve opens a page on which you state a goal, browse the rows, and pick the most useful of three
explanations. It starts from their measured quality and adapts to your picks, as explain then does too.
It listens on loopback. On any other address the page needs the token in the link that it prints.`,
		Example: `  educe serve churn.pl examples/churn/churn.csv
  educe serve churn.pl examples/churn/churn.csv --listen 8080 --policy policy.json`,
		Args: operands("MODEL", "TABLE"),
	}
	var where web.Options
	var log, policy string
	var r recommend.Recommender
	flags := cmd.Flags()
	listenFlags(flags, &where)
	choiceFlags(flags, &log, &policy)
	flags.Float64Var(&r.Explore, "explore", recommend.DefaultExplore, "draw this `SHARE` of the slates at random, for recommend evaluate")
	load := features().sourceFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if !(r.Explore >= 0 && r.Explore <= 1) {
			return errors.New("--explore is a share from 0 to 1")
		}
		ctx, stop := interruptible(cmd.Context())
		defer stop()
		model, err := educe.Open(args[0])
		if err != nil {
			return err
		}
		if r.Policy, err = recommend.OpenPolicy(policy); err != nil {
			return err
		}
		load.For = model
		task, err := educe.Load(ctx, args[1], *load)
		if err != nil {
			return err
		}
		cases, err := model.Casebook(ctx, task, a.options)
		if err != nil {
			return err
		}
		// The first row pays for what all rows share, and shows a model that cannot be explained before a person waits on it.
		if _, err := cases.Explanations(ctx, 1); err != nil {
			return err
		}
		server, err := web.Listen(where)
		if err != nil {
			return err
		}
		defer server.Close()
		if log == "" {
			log = recommend.LogBeside(args[0])
		}
		if r.Log, err = recommend.CreateLog(log); err != nil {
			return err
		}
		defer r.Log.Close()
		r.Model, r.Seed = recommend.Fingerprint(model), a.options.Seed
		name := filepath.Base(args[1])
		if strings.Contains(args[1], "://") {
			name = "a database" // its address may hold a password
		}
		page := (&picker.Page{Model: filepath.Base(args[0]), Table: name, Cases: cases, Recommender: &r}).Handler()
		link := server.URL
		if server.Exposed || where.Token != "" {
			page, link = server.Private(page), link+"?token="+url.QueryEscape(server.Token)
		}
		out := newReport()
		out.warn(cases.Warnings...)
		if server.Plain {
			out.warn(educe.Message{Text: "the table and the token cross the network unencrypted; give --cert and --key, or serve behind a proxy with HTTPS"})
		}
		out.set("url", link)
		out.set("log", log)
		out.line("Open %s\nChoices are kept in %s. Ctrl-C stops.", link, log)
		if err := errors.Join(a.print(out), a.stdout.Flush()); err != nil {
			return err
		}
		return server.Serve(ctx, page)
	}
	return cmd
}
