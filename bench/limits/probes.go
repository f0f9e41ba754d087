package main

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/parquet-go/parquet-go/format"
)

const million = 1_000_000

func text(s string) func() string { return func() string { return s } }

// repeated puts n copies of middle between start and end.
func repeated(start, middle string, n int, end string) func() string {
	return func() string { return start + strings.Repeat(middle, n) + end }
}

// numbered is repeated for a format that takes the number of the copy.
func numbered(start, format string, n int, end string) func() string {
	return func() string {
		b := []byte(start)
		for i := range n {
			b = fmt.Appendf(b, format, i)
		}
		return string(b) + end
	}
}

func probes() []probe {
	return slices.Concat(taskProbes(), tableProbes(), imageProbes(), modelProbes(), studyProbes())
}

func taskProbes() []probe {
	const learn, metarule = "educe learn .", "metarule([P,Q],[P,A],[[Q,A]]).\n"
	return []probe{
		{"Prolog: /dev/zero", learn + " --bk /dev/zero", "", nil, "256 MB"},
		{"Prolog: an endless pipe", "yes 'q(a).' | " + learn + " --bk /dev/stdin", "", nil, "256 MB"},
		{"Prolog: 2 GB", "truncate -s 2G bk.pl && " + learn, "", nil, "larger than 1 GB"},
		{"Prolog: nested terms", learn, "bk.pl", repeated("q(", "f(", million, ""), "nested more than 10000"},
		{"Prolog: nested lists", learn, "exs.pl", repeated("pos(p(", "[", million, ""), "nested more than 10000"},
		{"Prolog: a chain of operators", learn, "bk.pl", repeated("q(1", "+1", million, ")."), "nested more than 10000"},
		{"Prolog: a long number", learn, "bk.pl", repeated("q(", "9", million, ")."), "digits"},
		{"Prolog: many variables", learn, "bk.pl", numbered("q([", "V%d,", 200_000, "a])."), "10000 variables"},
		{"Prolog: a long name", learn, "bk.pl", repeated("q(", "X", million, "(a))."), "is a variable"},
		{"Prolog: a file that includes itself", learn, "bk.pl", text(":- include('bk.pl')."), "itself"},
		{"Prolog: an endless directive", learn, "bk.pl", text(":- repeat, fail."), "steps"},
		{"Prolog: endless examples", learn, "exs.pl", text("pos(p(N)) :- between(1, inf, N)."), "examples"},
		{"Prolog: a query", `educe apply rules.pl . --query "$(cat query)"`, "query", repeated("", "(", 100_000, ""), "nested more than 10000"},
		{"bias: /dev/zero", learn + " --bias /dev/zero", "", nil, "256 MB"},
		{"bias: nested terms", learn, "bias.pl", repeated("type(p,", "(", million, ""), "nested"},
		{"bias: a chain of operators", learn, "bias.pl", repeated("max_vars(1", "+1", million, ")."), "nested"},
		{"bias: a long interval", learn, "bias.pl", text("n(1..2000000000)."), "more than"},
		{"bias: a product of pools", learn, "bias.pl", repeated("n(a", ",(a;b)", 60, ")."), "more than"},
		{"bias: an endless rule", learn, "bias.pl", text("n(0). n(N+1) :- n(N). body_pred(q,N) :- n(N)."), "more than"},
		{"bias: a false arity", learn, "bias.pl", text("head_pred(p,1). body_pred(q,2000000000)."), "64"},
		{"Aleph: /dev/zero", "educe learn t.b --examples /dev/zero", "t.b", text(":- modeh(1, p(+t))."), "256 MB"},
		{"Aleph: a nested mode", "echo 'p(a).' >t.f && educe learn t.b", "t.b", repeated(":- modeh(1, p(", "f(", million, ""), "nested more than 10000"},
		{"Metagol: a long metarule", "educe learn t.pl", "t.pl", repeated("metarule([P,Q],[P,A],[[Q,A]", ",[Q,A]", 100_000, "])."), "256"},
		{"Metagol: a false count of clauses", learn, "bias.pl", text(metarule + "body_pred(q/1). metagol:max_clauses(2000000000)."), "1000"},
	}
}

func tableProbes() []probe {
	const csv, xlsx, parquet = "educe learn t.csv --target y", "educe learn t.xlsx --target y", "educe learn t.parquet --target y"
	const header = `<row><c><v>x</v></c><c><v>y</v></c></row>`
	return []probe{
		{"CSV: /dev/zero", "educe learn /dev/zero --target y", "", nil, "not UTF-8 text"},
		{"CSV: an endless line", "yes | tr -d '\\n' | educe learn /dev/stdin --target y", "", nil, "longer than 16 MB"},
		{"CSV: an open quote", "(echo '\"'; yes) | educe learn /dev/stdin --target y", "", nil, "longer than 16 MB"},
		{"CSV: endless rows", "yes " + strings.Repeat("a", 500) + ",y | educe learn /dev/stdin --target y --memory 100MB", "", nil, "--memory"},
		{"CSV: a row of separators", csv, "t.csv", repeated("x,y\n", ",", 16*million, "\n"), "more than 100000 cells"},
		{"CSV: short rows under a wide header", "yes 1 | head -n 100000 >>t.csv && educe fill t.csv", "t.csv", numbered("", "c%d,", 30_000, "y\n"), "times the size"},
		{"XLSX: 5 GB of zeros", "truncate -s 5G t.xlsx && " + xlsx, "", nil, "not an XLSX"},
		{"XLSX: a part that expands", xlsx, "t.xlsx", workbook("sheet", repeated("", " ", 20*million, "")), "unpacks to"},
		{"XLSX: an endless cell", xlsx, "t.xlsx", workbook("sheet", numbered(header+"<row><c><v>", strings.Repeat("a", 500)+"%d", 40_000, "")), "longer than 16 MB"},
		{"XLSX: nested styles", xlsx, "t.xlsx", workbook("styles", repeated("", "<a>", 5*million, "")), "nested more than"},
		{"XLSX: a row of many cells", xlsx, "t.xlsx", workbook("sheet", repeated(header+"<row>", "<c/>", 4*million, "")), "beyond the last column"},
		{"XLSX: one long text in every cell", xlsx, "t.xlsx", workbook("sheet", repeated(header, `<row><c t="s"><v>0</v></c></row>`, 5000, "")), "times the size"},
		{"Parquet: 5 GB of zeros", "truncate -s 5G t.parquet && " + parquet, "", nil, "not a Parquet"},
		{"Parquet: a false length of footer", parquet, "t.parquet", text("PAR1\xff\xff\xff\x7fPAR1"), "not a Parquet"},
		{"Parquet: a nested footer", parquet, "t.parquet", func() string { return withFooter("", strings.Repeat("\xfc", 20*million)) }, "not a Parquet"},
		{"Parquet: a false count of rows", parquet, "t.parquet", column{rows: 1e12, values: 30 * million, page: run(30 * million)}.file, "times the size"},
		{"Parquet: a false count of values", parquet, "t.parquet", column{rows: 2, values: 30 * million, page: run(30 * million)}.file, "damaged"},
		{"Parquet: a false run", parquet, "t.parquet", column{rows: 2, values: 2, page: run(math.MaxInt32)}.file, "damaged"},
		{"Parquet: a false size of page", parquet, "t.parquet", column{rows: 2, values: 2, size: math.MaxInt32, page: run(2)}.file, "larger than 256 MB"},
		{"Parquet: Snappy that expands", parquet, "t.parquet", column{rows: 2, values: 2, codec: format.Snappy, page: "\xff\xff\xff\xff\x0f"}.file, "damaged"},
		{"Parquet: Zstandard that expands", parquet, "t.parquet", column{rows: 2, values: 2, codec: format.Zstd, page: zstdZeros(4 << 30)}.file, "damaged"},
	}
}

func imageProbes() []probe {
	const learn = "educe learn ."
	idx := func(count, height, width uint32) string {
		data, _ := binary.Append(nil, binary.BigEndian, []uint32{0x803, count, height, width})
		return string(data)
	}
	return []probe{
		{"PNG: a false size", learn, "images/a.png", text(pngHeader(30_000, 30_000)), "30000 by 30000"},
		{"PNG: one column of pixels", learn, "images/a.png", text(pngHeader(1, 60*million)), "1 by 60000000"},
		{"IDX: /dev/zero", learn + " --images /dev/zero", "", nil, "no IDX file"},
		{"IDX: a false size", learn, "images.idx", text(idx(1, math.MaxUint32, math.MaxUint32)), "4294967295 by"},
		{"IDX: a false count", learn, "images.idx", text(idx(600_000, 28, 28)), "item 1 of 600000"},
		{"IDX: gzip that expands", learn, "images.idx.gz", gzipped(repeated(idx(4000*million, 1, 1), "\x00", 2*million, "")), "images or vectors"},
	}
}

func modelProbes() []probe {
	const rules, trees = "educe test rules.pl .", "educe apply m t.csv"
	const lightGBM = "tree\nversion=v4\nnum_class=%d\nnum_tree_per_iteration=%[1]d\nmax_feature_idx=%d\nobjective=regression\nfeature_names=x\n\nTree=0\nnum_leaves=%d\nleaf_value=1\n\nend of trees\nend of parameters\n"
	const xgboost = `{"learner":{"learner_model_param":{"base_score":"0.5","num_class":"%d","num_feature":"%d"},"objective":{"name":"multi:softprob"},` +
		`"gradient_booster":{"name":"gbtree","model":{"tree_info":[],"trees":[]}}}}`
	return []probe{
		{"model: /dev/zero", "educe test /dev/zero .", "", nil, "256 MB"},
		{"model: 3 GB", "truncate -s 3G m && " + trees, "", nil, "larger than 2 GB"},
		{"rule file: nested terms", rules, "rules.pl", repeated("p(A) :- ", "\\+ ", million, "q(A)."), "nested more than 10000"},
		{"rule file: a nested note", rules, "rules.pl", repeated("% educe note: ", "[", million, ""), "nested more than 10000"},
		{"network: false widths", rules, "rules.pl", text(`% educe note: network(1, vectors, [1000000, 1000000, 1], [a], "").` + "\np(a).\n"), "network"},
		{"forest: a nested header", trees, "m", repeated("educe forest 1\n", "[", million, "\n1234"), "damaged"},
		{"XGBoost: nested JSON", trees, "m", repeated("", `{"learner":`, million, ""), "cannot read this model"},
		{"XGBoost: nested UBJSON", trees, "m", repeated("{i\x01a", "[", million, ""), "cannot read this model"},
		{"XGBoost: a false length", trees, "m", text("{i\x01a[$d#L\x00\x00\x00\xff\x00\x00\x00\x00"), "cannot read this model"},
		{"XGBoost: false features", trees, "m", text(fmt.Sprintf(xgboost, 3, 2000*million)), "100000"},
		{"XGBoost: false classes", trees, "m", text(fmt.Sprintf(xgboost, 2000*million, 1)), "up to 1000"},
		{"LightGBM: false features", trees, "m", text(fmt.Sprintf(lightGBM, 1, 2000*million, 1)), "100000"},
		{"LightGBM: false classes", trees, "m", text(fmt.Sprintf(lightGBM, 2000*million, 0, 1)), "up to 1000"},
		{"LightGBM: false leaves", trees, "m", text(fmt.Sprintf(lightGBM, 1, 0, 2000*million)), "this model"},
		{"ONNX: a false length", trees, "m", text("\x08\x08\x3a\xff\xff\xff\xff\xff\x01"), "cannot read this model"},
		{"ONNX: nested groups", trees, "m", repeated("\x08\x08", "\x3b", million, ""), "cannot read this model"},
		{"policy: /dev/zero", "educe recommend evaluate c.csv --policy /dev/zero", "", nil, "larger than 1 MB"},
		{"policy: nested JSON", "educe recommend evaluate c.csv --policy p.json", "p.json", repeated("", "[", 100_000, ""), "no policy"},
		{"log of choices: /dev/zero", "educe recommend evaluate /dev/zero", "", nil, "/dev/zero"},
	}
}

func studyProbes() []probe {
	const simulate, report = "educe study simulate s.yaml", "educe study report r.csv"
	aliases := "version: 1\nblocks:\n- &a0 {items: [&i {choices: [" + strings.Repeat("a,", 3000) + "]}" + strings.Repeat(",*i", 3000) + "]}\n" + strings.Repeat("- *a0\n", 3000)
	return []probe{
		{"study file: /dev/zero", "educe study simulate /dev/zero", "", nil, "larger than 8 MB"},
		{"study file: nested lists", simulate, "s.yaml", repeated("version: 1\narms: ", "[", million, ""), "depth"},
		{"study file: aliases that expand", simulate, "s.yaml", text(aliases), "aliasing"},
		{"study store: /dev/zero", "ln -s /dev/zero s.db && educe study export s.db", "", nil, "no study store"},
		{"study CSV: an endless line", "yes | tr -d '\\n' | educe study report /dev/stdin", "", nil, "longer than 16 MB"},
		{"study CSV: many arms", report, "r.csv", numbered("participant,arm,phase,item,correct\n", "p%d,a%[1]d,post,1,1\n", 100_000, ""), "32"},
		{"study CSV: many concepts", report, "r.csv", numbered("participant,arm,phase,concept,item,correct\n", "p,a,post,c%d,1,1\n", 100_000, ""), "200"},
	}
}
