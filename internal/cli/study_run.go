package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"net/url"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/educe-ilp/educe"
	"github.com/educe-ilp/educe/internal/english"
	"github.com/educe-ilp/educe/internal/study/design"
	"github.com/educe-ilp/educe/internal/study/record"
	"github.com/educe-ilp/educe/internal/study/session"
	"github.com/educe-ilp/educe/internal/table"
	"github.com/educe-ilp/educe/internal/web"
	"github.com/educe-ilp/educe/internal/web/studypage"
)

// studyPort is fixed, so that participants' links and sessions outlast a restart.
const studyPort = "8470"

func studyServeCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "serve FILE",
		Short: "Run a study in the browser",
		Long: `Serve runs a study file. It prints a link for participants, and a private one to a page
with your progress and a preview of each arm. The first enrolment freezes the design.
It listens on loopback unless told otherwise. Stopped and started again, it carries on.`,
		Example: `  educe study serve study.yaml
  educe study serve study.yaml --listen 0.0.0.0:443 --cert cert.pem --key key.pem --base-url https://study.example.org
  educe study serve study.yaml --base-url https://example.org/study`,
		Args: operands("FILE"),
	}
	var where web.Options
	listenFlags(cmd.Flags(), &where)
	cmd.Flags().Lookup("listen").Usage = "listen on this `ADDRESS`, a port or HOST:PORT (default 127.0.0.1:" + studyPort + ")"
	store := cmd.Flags().String("store", "", "keep the responses in this SQLite `FILE` (default: the study's name, with .db)")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		ctx, stop := interruptible(cmd.Context())
		defer stop()
		study, err := design.Load(args[0])
		if err != nil {
			return err
		}
		where.Address = cmp.Or(where.Address, studyPort)
		server, err := web.Listen(where)
		if err != nil {
			return err
		}
		defer server.Close()
		path := cmp.Or(*store, session.StorePath(args[0], false))
		run, err := session.Open(study, path)
		if err != nil {
			return err
		}
		defer run.Close()
		out, private := newReport(), server.URL+"researcher?token="+url.QueryEscape(server.Token)
		if server.Plain {
			out.warn(educe.Message{Text: "answers and the token cross the network unencrypted; give --cert and --key, or serve behind a proxy with HTTPS"})
		}
		out.set("url", server.URL)
		out.set("researcher_url", private)
		out.set("address", server.Addr())
		out.set("store", path)
		out.line("Your progress and previews: %s\nThe link for participants:  %s", private, server.URL)
		out.line("Listening on %s. Responses are kept in %s. Ctrl-C stops.", server.Addr(), path)
		if err := errors.Join(a.print(out), a.stdout.Flush()); err != nil {
			return err
		}
		return server.Serve(ctx, studypage.Handler(run, server, func(err error) { fmt.Fprintf(a.stderr, "warning: cannot store a response: %v\n", err) }))
	}
	return cmd
}

func studySimulateCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "simulate FILE",
		Short: "Make a dry run of a study with simulated participants",
		Long: `Simulate leads made-up people through a study, so that you can try the report before you recruit.
They go into a store of their own, are labelled as simulated, and are no evidence of what people do.`,
		Example: `  educe study simulate study.yaml --effect 0.2
  educe study report study.simulated.db`,
		Args: operands("FILE"),
	}
	var s session.Simulation
	positiveFlag(cmd.Flags(), &s.People, "people", "simulate `N` people (default: as many as the study needs)")
	cmd.Flags().Float64Var(&s.Effect, "effect", 0, "an explanation adds this `SHARE` to the chance of knowing an answer")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		ctx, stop := interruptible(cmd.Context())
		defer stop()
		study, err := design.Load(args[0])
		if err != nil {
			return err
		}
		path := session.StorePath(args[0], true)
		s.People, s.Seed = cmp.Or(s.People, max(study.PeoplePerArm, 1)*len(study.Arms)), a.options.Seed
		if err := session.Simulate(ctx, study, path, s); err != nil {
			return err
		}
		out := newReport()
		out.set("simulated", true)
		out.set("people", s.People)
		out.set("store", path)
		out.line("Wrote %s to %s. See them with: educe study report %[2]s", english.Count(s.People, "simulated participant"), path)
		return a.print(out)
	}
	return cmd
}

func studyExportCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "export FILE",
		Short: "Write the responses as CSV, with a codebook",
		Long: `Export writes a row for each response, and beside that file a codebook that describes each column.
FILE is a study file or its store. The server may be running. No Prolific id is written.`,
		Example: `  educe study export study.yaml -o responses.csv`,
		Args:    operands("FILE"),
	}
	flags := cmd.Flags()
	path := flags.StringP("output", "o", "", "write the responses to `FILE` (default: the study's name, with .responses.csv)")
	frozen := flags.String("design", "", "also write the study file as it was frozen, to a new `FILE`")
	raw := flags.Bool("raw", false, "write every cell exactly, even one that a spreadsheet would run")
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		store := args[0]
		if extension := strings.ToLower(filepath.Ext(store)); extension == ".yaml" || extension == ".yml" {
			store = session.StorePath(store, false)
		}
		run, err := session.Inspect(store)
		if err == nil && *frozen != "" {
			err = keepEdits(*frozen)
		}
		if err != nil {
			return err
		}
		study, responses := run.Records(time.Now()), cmp.Or(*path, stem(store)+".responses.csv")
		codebook := stem(responses) + ".codebook.csv"
		if err := writeAll([]string{args[0], store}, []output{
			{responses, func(w io.Writer) error { return record.WriteCSV(w, study, *raw) }},
			{codebook, writeCodebook},
			{*frozen, func(w io.Writer) error { _, err := io.WriteString(w, run.Design.Source); return err }},
		}); err != nil {
			return err
		}
		out, who, simulated := newReport(), "participant", len(study.People) > 0 && study.People[0].Simulated
		if simulated {
			who = "simulated participant"
		}
		out.set("responses", responses)
		out.set("codebook", codebook)
		out.set("people", len(study.People))
		out.set("simulated", simulated)
		out.line("Wrote the responses of %s to %s, and the codebook to %s.", english.Count(len(study.People), who), responses, codebook)
		return a.print(out)
	}
	return cmd
}

func stem(path string) string { return strings.TrimSuffix(path, filepath.Ext(path)) }

func writeCodebook(w io.Writer) error {
	out := table.NewWriter(w, false)
	out.Write([]string{"column", "meaning"})
	for _, c := range record.Codebook() {
		out.Write([]string{c.Name, c.Meaning})
	}
	return out.Flush()
}
