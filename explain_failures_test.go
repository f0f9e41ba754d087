package educe_test

// Each test here is a way in which other explainers have failed their users.

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/educe-ilp/educe"
	"github.com/educe-ilp/educe/internal/explain"
	"github.com/educe-ilp/educe/internal/testkit"
)

func (r run) rows(cells [][]string) run { return on(r.t, r.Model, cells, educe.EnsembleOptions{}) }

func written(t *testing.T, name string, data []byte) string {
	path := filepath.Join(t.TempDir(), name)
	must(0, os.WriteFile(path, data, 0o666))
	return path
}

func TestValuesAddUpOnThresholds(t *testing.T) {
	cells := readCells(testkit.Shared(t, "data/tables/diabetes.csv"))
	r := grown(t, cells[:538], 100)
	rows := append(cells[:1:1], cells[538:]...)
	// The forest's thresholds lie halfway between whole numbers, and the booster's on them.
	for _, glucose := range []float32{99, 99.5, 127, 127.5, 128, 154.5, 155} {
		for _, v := range []float32{math.Nextafter32(glucose, 0), glucose, math.Nextafter32(glucose, 999)} {
			rows = append(rows, slices.Clone(rows[1]))
			rows[len(rows)-1][1] = fmt.Sprint(float64(v))
		}
	}
	booster := must(educe.Open(testkit.Shared(t, "data/models/diabetes.xgb.json")))
	named := educe.EnsembleOptions{Features: cells[0][:8]}
	for _, r := range []run{r.rows(rows), on(t, booster, rows, named)} {
		for _, reference := range []*educe.Task{nil, r.rows(cells[:101]).task} {
			scores := r.scores()
			for i, row := range r.shap(educe.Question{Reference: reference, Class: r.Classes()[1]}) {
				sum := 0.0
				for _, v := range row {
					sum += v
				}
				if r.Model == booster {
					sum = 1 / (1 + math.Exp(-sum))
				}
				if math.Abs(sum-scores[i][1]) > 1e-9 {
					t.Fatalf("row %d adds up to %v, but its probability is %v", i+1, sum, scores[i][1])
				}
			}
		}
		says(t, r.explain(educe.Question{As: "shap", Row: 1}), "residual of")
	}
}

func TestTreeOfDepth100StaysAdditive(t *testing.T) {
	const depth = 100
	rng := rand.New(rand.NewPCG(1, 1))
	lists, cells := map[string]string{}, [][]string{nil, slices.Repeat([]string{"0"}, depth)}
	for i := range depth {
		next := i + 1
		if next == depth {
			next = ^depth
		}
		for key, value := range map[string]any{"split_feature": i, "threshold": 0.5, "decision_type": 2, "left_child": next, "right_child": ^i, "internal_count": depth + 1 - i} {
			lists[key] += fmt.Sprint(value, " ")
		}
		lists["leaf_value"] += fmt.Sprint(rng.Float64(), " ")
		cells = append(cells, slices.Clone(cells[1]))
		cells[0], cells[i+2][i] = append(cells[0], fmt.Sprint("x", i)), "1"
	}
	lists["leaf_value"], lists["leaf_count"] = lists["leaf_value"]+"0.5", strings.Repeat("1 ", depth+1)
	text := fmt.Sprintf("tree\nnum_tree_per_iteration=1\nmax_feature_idx=%d\nobjective=regression\nTree=0\nnum_leaves=%d\n", depth-1, depth+1)
	for key, list := range lists {
		text += key + "=" + list + "\n"
	}
	r := on(t, must(educe.Open(written(t, "deep.txt", []byte(text+"end of trees\nend of parameters\n")))), cells, educe.EnsembleOptions{})
	for _, reference := range []*educe.Task{nil, r.task} {
		for _, row := range r.shap(educe.Question{Reference: reference}) {
			if slices.Max(row) > 1 || slices.Min(row) < -1 {
				t.Fatalf("the leaves lie from 0 to 1, but the values are %v", row)
			}
		}
	}
}

func TestNativeCategories(t *testing.T) {
	cells := readCells(testkit.Shared(t, "data/tables/titanic.csv"))
	for _, name := range []string{"lgb.txt", "xgb.json"} {
		r := on(t, must(educe.Open(testkit.Shared(t, "data/models/titanic.cat."+name))), cells, educe.EnsembleOptions{})
		sameNumbers(t, name, r.shap(educe.Question{}), readNumbers(testkit.Shared(t, "data/models/titanic.cat."+name[:3]+".contribs.csv")), 2e-5)
		r.shap(educe.Question{Reference: r.task})
		stranger := [][]string{cells[0], slices.Clone(cells[1])}
		stranger[1][6] = "Belfast"
		e := r.rows(stranger).explain(educe.Question{As: "shap", Row: 1})
		says(t, e, "Sex = male", "Embarked = Belfast")
		says(t, e.Warnings, `never saw "Belfast"`)
	}
}

// That missing values go the trainer's way is checked in TestImportedModelsAgreeWithTheirTrainers.
func TestMissingValuesAreShown(t *testing.T) {
	shows := func(r run, cells [][]string, blank string) {
		row := slices.IndexFunc(cells, func(row []string) bool { return slices.Contains(row, blank) })
		for _, form := range []string{"shap", "lime"} {
			says(t, r.explain(educe.Question{As: form, Row: row}), cells[0][slices.Index(cells[row], blank)]+" = missing")
			r.shares(educe.Question{As: form, Samples: 200}, educe.Options{})
		}
	}
	cells := readCells(trainerSamples + "marked.csv")
	shows(on(t, must(educe.Open(trainerSamples+"marked.logistic.json")), cells, educe.EnsembleOptions{Missing: new(-999.0)}), cells, "-999.0")
	for _, name := range []string{"breast-w", "titanic"} {
		cells = readCells(testkit.Shared(t, "data/tables/"+name+".csv"))
		shows(grown(t, cells, 10), cells, "")
	}
}

func TestTrainerVersionsAndBadFiles(t *testing.T) {
	path, rows := trainerSamples+"coded.dart.json", trainerSamples+"coded.csv"
	data, want := must(os.ReadFile(path)), opened(t, path, rows).scores()
	for name, edit := range map[string][2]string{
		"a bare base score": {`"base_score":"\[([^]]*)\]"`, `"base_score":"$1"`},
		"bare NaN":          {`"loss_changes":\[`, `"loss_changes":[NaN,-Infinity,`},
		"booleans":          {`("default_left":\[[^]]*),0\]`, `$1,false]`},
		"nested DART":       {`"gradient_booster":(\{"model".*"name":"gbtree")([^}]*)\}`, `"gradient_booster":{"gbtree":$1},"name":"dart"$2}`},
	} {
		older := regexp.MustCompile(edit[0]).ReplaceAll(data, []byte(edit[1]))
		if bytes.Equal(older, data) {
			t.Fatalf("%s: nothing was changed", name)
		}
		sameNumbers(t, name, opened(t, written(t, "older.json", older), rows).scores(), want, 0)
	}
	for name, data := range map[string][]byte{"cut.json": data[:len(data)/2], "empty.json": nil, "model.bin": []byte("\x80\x04\x95sklearn\n.")} {
		_, err := educe.Open(written(t, name, data))
		if says(t, err, name, "save_model('model.json')"); strings.Contains(fmt.Sprint(err), "\n") {
			t.Errorf("more than a line: %v", err)
		}
	}
	for name, why := range map[string]string{"scaler.onnx": "Scaler", "linear.json": "gblinear", "vectors.json": "vectors", "linear.txt": "linear_tree"} {
		_, err := educe.Open(trainerSamples + "refused." + name)
		says(t, err, "cannot evaluate this model exactly", why)
	}
}

func TestUnitsAndBaselinesAreNamed(t *testing.T) {
	booster := opened(t, trainerSamples+"coded.dart.json", trainerSamples+"coded.csv")
	says(t, booster.explain(educe.Question{As: "shap", Row: 2}), "The log-odds of 1", "training rows", "not probabilities")
	says(t, grown(t, readCells("examples/churn/churn.csv"), 10).explain(educe.Question{As: "shap", Row: 2}), "The probability of yes", "training rows")

	q, scores, mean := educe.Question{As: "shap", Unit: educe.ProbabilityUnit}, booster.scores(), 0.0
	for _, row := range scores {
		mean += row[1] / float64(len(scores))
	}
	all, whole := booster.shares(q, educe.Options{})
	says(t, whole, "The probability of 1", "all 40 rows of this table")
	for i, s := range all {
		sameNumbers(t, "in probability", [][]float64{{s.Baseline, s.Output, s.Residual()}}, [][]float64{{mean, scores[i][1], 0}}, 1e-12)
	}
}

func TestClassIsNamed(t *testing.T) {
	check := func(r run) {
		fits := map[float64]bool{}
		for _, class := range r.Classes() {
			for _, form := range []string{"shap", "lime"} {
				e := r.explain(educe.Question{As: form, Row: 3, Class: class, Samples: 500})
				var page strings.Builder
				must(0, e.WriteHTML(&page))
				says(t, page.String(), "<svg", e.Attribution.Unit+" of "+class)
				fits[e.Quality.Fidelity] = true
			}
		}
		if classes := len(r.Classes()); classes > 2 && len(fits) != classes+1 {
			t.Errorf("%d classes have the fits %v", classes, fits)
		}
	}
	for _, name := range []string{"named.softprob.ubj", "named.multiclass.txt", "full.forest.onnx", "coded.dart.json", "coded.codes.txt", "full.boosted.onnx"} {
		table, _, _ := strings.Cut(name, ".")
		check(opened(t, trainerSamples+name, trainerSamples+table+".csv"))
	}
	check(grown(t, readCells(testkit.Shared(t, "data/tables/vote.csv")), 10))
	check(grown(t, readCells(testkit.Shared(t, "data/tables/car.csv")), 10))
}

func TestOneValueForEachOriginalColumn(t *testing.T) {
	check := func(r run, cells [][]string, columns int) {
		var shuffled [][]string
		for _, row := range cells {
			shuffled = append(shuffled, slices.Concat(row[3:], row[:3]))
		}
		want := r.shap(educe.Question{})
		if sameNumbers(t, "shuffled", r.rows(shuffled).shap(educe.Question{}), want, 0); len(want[0]) != columns+1 {
			t.Errorf("%d values for %d columns", len(want[0])-1, columns)
		}
		// LIME draws whole cells of these columns, so no sample can have two levels on.
		for _, share := range r.explain(educe.Question{As: "lime", Row: 1}).Attribution.Shares {
			says(t, cells[0], share.Column)
		}
	}
	for _, name := range []string{"named.onehot.json", "named.onehot.txt"} {
		check(opened(t, trainerSamples+name, trainerSamples+"named.csv"), readCells(trainerSamples+"named.csv"), 5)
	}
	cells := readCells(testkit.Shared(t, "data/tables/couples.csv"))
	check(grown(t, cells, 5), cells, 18)
}

func TestLongRunStreamsAndStops(t *testing.T) {
	cells := readCells(testkit.Shared(t, "data/tables/adult.csv"))
	r := grown(t, cells[:22793], 30).rows(append(cells[:1:1], cells[22793:]...))
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	var out bytes.Buffer
	var shown educe.Progress
	var heap [2]runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&heap[0])
	_, err := r.WriteShares(ctx, r.task, educe.Question{As: "shap"}, educe.Options{Threads: 1, Progress: func(p educe.Progress) {
		runtime.GC()
		runtime.ReadMemStats(&heap[1])
		shown = p
		interrupt()
	}}, &out, false)
	rows := bytes.Count(out.Bytes(), []byte("\n")) - 1
	if !errors.Is(err, context.Canceled) || rows < 1 || rows >= 9769 || !bytes.HasSuffix(out.Bytes(), []byte("\n")) {
		t.Fatalf("%d rows, then %v", rows, err)
	}
	says(t, err, fmt.Sprintf("stopped after %d rows", rows))
	says(t, shown.Text, fmt.Sprintf("%d of 9769 rows, about ", rows))
	if grown := int64(heap[1].HeapAlloc) - int64(heap[0].HeapAlloc); grown > 32<<20 {
		t.Errorf("the heap grew by %d MB", grown>>20)
	}
}

func TestWholeReferenceIsUsed(t *testing.T) {
	cells := readCells("examples/churn/churn.csv")
	r := grown(t, cells, 10).rows(cells[:30])
	against := func(from, to int) educe.Question {
		return educe.Question{As: "shap", Reference: r.rows(append(cells[:1:1], cells[from:to]...)).task}
	}
	first, second := r.shap(against(1, 251)), r.shap(against(251, 501))
	for i, row := range first {
		for j := range row {
			row[j] = (row[j] + second[i][j]) / 2
		}
	}
	sameNumbers(t, "the mean of the halves", r.shap(against(1, 501)), first, 1e-12)
	says(t, r.explain(against(1, 501)), "all 500 rows of the reference")
}

func TestLIMEIsRepeatable(t *testing.T) {
	cells := readCells(testkit.Shared(t, "data/tables/couples.csv"))
	r, q := grown(t, cells, 20), educe.Question{As: "lime", Row: 7}
	first := r.explain(q)
	for threads := 1; threads <= 2; threads++ {
		again := must(r.Explain(t.Context(), r.rows(cells).task, q, educe.Options{Threads: threads}))
		batch, _ := r.rows(cells).shares(educe.Question{As: "lime"}, educe.Options{Threads: threads})
		for _, share := range first.Attribution.Shares {
			if batch[6].Effects[slices.Index(cells[0], share.Column)] != share.Effect || again.String() != first.String() {
				t.Fatalf("with %d threads, %s has another share", threads, share.Column)
			}
		}
	}
	// Another seed gives other shares, but within their errors.
	shares := first.Attribution.Shares
	for seed := uint64(1); seed < 6; seed++ {
		for _, other := range must(r.Explain(t.Context(), r.task, q, educe.Options{Seed: seed})).Attribution.Shares[:5] {
			same := shares[slices.IndexFunc(shares, func(s explain.Share) bool { return s.Column == other.Column })]
			if gap := math.Abs(other.Effect - same.Effect); gap == 0 || gap > 4*math.Hypot(other.Error, same.Error) {
				t.Errorf("seed %d gives %v, against %v", seed, other, same)
			}
		}
	}
	says(t, first, "Too close to rank", " ± ")
}

func TestLIMEOwnsUpToAPoorFit(t *testing.T) {
	for _, name := range []string{"diabetes", "adult"} {
		cells := readCells(testkit.Shared(t, "data/tables/"+name+".csv"))
		r := grown(t, cells[:min(len(cells), 5000)], 20).rows(cells[:700])
		all, _ := r.shares(educe.Question{As: "lime"}, educe.Options{})
		worst := 0
		for i := range all {
			if math.Abs(all[i].Residual()) > math.Abs(all[worst].Residual()) {
				worst = i
			}
		}
		s, e := all[worst], r.explain(educe.Question{As: "lime", Row: worst + 1})
		says(t, e, fmt.Sprintf("intercept of %.3g and gives %.3g, where the model gives %.3g", s.Baseline, s.Output-s.Residual(), s.Output), fmt.Sprintf("R² on 5000 samples is %.2f", s.Fit))
		says(t, e.Warnings, "fits the model poorly")
	}
}

func TestLIMEStaysInRange(t *testing.T) {
	cells, calls := readCells(testkit.Shared(t, "data/tables/breast-w.csv")), 0
	m := must(educe.FromFunction(educe.Function{Numbers: cells[0][:9], Predict: func(numbers []float64, _ []string) []float64 {
		if calls++; slices.ContainsFunc(numbers, func(x float64) bool { return x < 1 || x > 10 || x > math.Floor(x) }) {
			t.Fatalf("the model was given %v", numbers)
		}
		return numbers[:1]
	}}))
	e := on(t, m, cells, educe.EnsembleOptions{}).explain(educe.Question{As: "lime", Row: 1})
	if calls < 5000 || e.Attribution.Shares[0].Column != cells[0][0] {
		t.Errorf("after %d calls: %v", calls, e)
	}
}
