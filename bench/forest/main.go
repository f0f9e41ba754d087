// Command forest measures forests, TreeSHAP and LIME beside scikit-learn, XGBoost, shap and lime.
//
// educe's time is that of its whole command, and a peer's is that of its one call. A slow peer
// explains only the first rows, and the two are compared by rows a second.
package main

import (
	_ "embed"
	"encoding/csv"
	"encoding/json"
	"flag"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/educe-ilp/educe/bench/harness"
)

//go:embed peers.py
var peers []byte

type bench struct {
	harness.Bench
	data, python, threads string
	only                  *regexp.Regexp
}

func main() {
	var b bench
	flag.StringVar(&b.data, "data", "../shared/data", "the folder with models/ and tables/")
	flag.StringVar(&b.python, "python", "python3", "a Python with scikit-learn, xgboost, shap, lime and pandas")
	flag.StringVar(&b.threads, "threads", "1", "threads for educe and for each peer")
	only := flag.String("only", "", "a regular expression on the name of a case")
	educe := flag.String("educe", "", "a binary in place of this checkout")
	flag.Parse()
	b.Bench, b.only = harness.Start(*educe), regexp.MustCompile(*only)
	defer b.Close()

	b.boosters()
	b.forests()
	if adult := filepath.Join(b.data, "tables/adult.csv"); b.only.MatchString("train adult") {
		theirs, ours := b.peer("train", adult), b.best("learn", adult, "--target", "label", "--method", "forest", "-o", b.scratch("adult.forest"))
		fmt.Printf("%-32s educe %.3f s, scikit-learn %.3f s: %.1f times\n", "train adult", ours.Wall, theirs.Seconds, theirs.Seconds/ours.Wall)
	}
	b.accuracy()
}

func (b *bench) scratch(name string) string { return filepath.Join(b.Scratch, name) }

func (b *bench) boosters() {
	adult := filepath.Join(b.data, "models/adult.")
	model, rows, reference := adult+"xgb.json", adult+"test.csv", adult+"background.csv"
	if name := "path booster adult"; b.only.MatchString(name) {
		compare(name, "XGBoost", b.peer("contribs", model, rows), b.best("explain", model, rows, "--as", "shap"))
	}
	if name := "interventional booster adult"; b.only.MatchString(name) {
		compare(name, "shap", b.peer("booster_interventional", model, rows, reference, "500"), b.best("explain", model, rows, "--as", "shap", "--reference", reference))
	}
}

func (b *bench) forests() {
	for _, method := range []struct {
		name, peer string
		flags      []string
		// rows is how many the peer explains of diabetes, couples and adult.
		rows [3]string
	}{
		{"path", "shap", []string{"--as", "shap"}, [3]string{"200", "100", "10"}},
		{"interventional", "shap", []string{"--as", "shap", "--reference", b.scratch("reference.csv")}, [3]string{"40", "30", "8"}},
		{"lime", "lime", []string{"--as", "lime"}, [3]string{"15", "15", "15"}},
	} {
		for i, table := range []string{"diabetes", "couples", "adult"} {
			if name := method.name + " forest " + table; b.only.MatchString(name) {
				theirs := b.peer("explain_forest", filepath.Join(b.data, "tables", table+".csv"), method.name, method.rows[i])
				compare(name, method.peer, theirs, b.best(append([]string{"explain", b.scratch("model.json"), b.scratch("rows.csv")}, method.flags...)...))
			}
		}
	}
}

// reply is what peers.py measured.
type reply struct {
	Seconds, Accuracy float64
	Values            [][]float64
}

func (b *bench) run(program string, args ...string) harness.Result {
	cmd := exec.Command(program, args...)
	cmd.Env = append(os.Environ(), "GOMAXPROCS="+b.threads, "OMP_NUM_THREADS="+b.threads, "OPENBLAS_NUM_THREADS="+b.threads)
	return harness.Measure(cmd).Must()
}

func (b *bench) peer(job string, args ...string) (r reply) {
	took := b.run(b.python, append([]string{b.Write("peers.py", peers), job, b.threads, b.Scratch}, args...)...)
	harness.Check(json.Unmarshal([]byte(took.Stdout), &r))
	return r
}

// best runs educe up to three times, and once if it takes over a second.
func (b *bench) best(args ...string) harness.Result {
	best := b.run(b.Educe, args...)
	for run := 1; run < 3 && best.Wall < 1; run++ {
		if r := b.run(b.Educe, args...); r.Wall < best.Wall {
			best = r
		}
	}
	return best
}

func compare(name, peer string, theirs reply, ours harness.Result) {
	rows, err := csv.NewReader(strings.NewReader(ours.Stdout)).ReadAll()
	harness.Check(err)
	rows, gap := rows[1:], 0.0
	for row, values := range theirs.Values {
		for i, want := range values {
			got, err := strconv.ParseFloat(rows[row][i], 64)
			harness.Check(err)
			gap = max(gap, math.Abs(got-want))
		}
	}
	ourRate, theirRate := float64(len(rows))/ours.Wall, float64(len(theirs.Values))/theirs.Seconds
	fmt.Printf("%-32s educe %.0f rows/s (%d in %.3f s, %.0f MB), %s %.1f: %.1f times", name, ourRate, len(rows), ours.Wall, ours.Megabytes, peer, theirRate, ourRate/theirRate)
	if len(theirs.Values[0]) > 0 {
		fmt.Printf("; values within %.1g", gap)
	}
	fmt.Println()
}
