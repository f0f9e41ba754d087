package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/educe-ilp/educe/bench/harness"
)

// public compares the joins that are found with the true keys, and the held-out accuracy with that of the target table alone.
func public(b harness.Bench, data string) {
	text, err := os.ReadFile(filepath.Join(data, "foreign_keys.tsv"))
	harness.Check(err)
	_, body, _ := strings.Cut(string(text), "\n")
	missed := map[string]bool{}
	for line := range strings.Lines(body) {
		missed[strings.Join(strings.Fields(line), " ")] = true
	}
	keys, found := len(missed), 0
	fmt.Println("| Database | Target | Guessing | Target table alone | With related tables | Conditions | CPU s |\n|---|---|---|---|---|---|---|")
	for _, task := range []struct {
		database, table, column string
		flags                   []string
	}{
		{"hepatitis", "dispat", "Type", nil},
		{"mutagenesis", "Mole", "label", nil},
		{"financial", "loan", "status", []string{"--as-of", "date", "--as-of", "card.issued"}},
		{"financial", "loan", "bad", []string{"--as-of", "date", "--as-of", "card.issued"}},
		{"uw-cse", "person", "inPhase", nil},
		{"chinook", "Customer", "Country", nil},
	} {
		folder := filepath.Join(data, task.database)
		if task.column == "bad" {
			folder = goodOrBad(b, folder)
		}
		alone := learn(b, filepath.Join(folder, task.table+".csv"), "--target", task.column, "--type", task.column+"=category")
		l := learn(b, append([]string{folder, "--target", task.table + "." + task.column, "--type", task.column + "=category"}, task.flags...)...)
		fmt.Printf("| %s | %s.%s | %.1f%% | %.1f%% | %.1f%% | %d | %.2f |\n", task.database, task.table, task.column,
			100*l.HeldOut.Baseline, 100*alone.HeldOut.Accuracy, 100*l.HeldOut.Accuracy, l.Conditions, l.CPU)
		for _, j := range l.Joins {
			if task.column == "bad" {
				break // its keys have been counted
			}
			key := strings.Join([]string{task.database, j.From, j.FromColumns[0], j.To, j.ToColumns[0]}, " ")
			if found++; !missed[key] {
				defer fmt.Println("false:", key)
			}
			delete(missed, key)
		}
	}
	right := keys - len(missed)
	fmt.Printf("\nKeys: precision %d of %d, recall %d of %d\n", right, found, right, keys)
	for key := range missed {
		fmt.Println("missed:", key)
	}
}

// goodOrBad copies the financial database with the usual two classes: a loan of status B or D is bad.
func goodOrBad(b harness.Bench, folder string) string {
	copied := filepath.Join(b.Scratch, "financial")
	harness.Check(os.CopyFS(copied, os.DirFS(folder)))
	loans, err := os.ReadFile(filepath.Join(folder, "loan.csv"))
	harness.Check(err)
	classes := strings.NewReplacer(",status", ",bad", ",A", ",no", ",C", ",no", ",B", ",yes", ",D", ",yes")
	b.Write("financial/loan.csv", []byte(classes.Replace(string(loans))))
	return copied
}
