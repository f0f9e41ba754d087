package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
)

type task struct {
	name, dir        string
	noisy, recursive bool // recursive includes inventing
}

// file returns the path of one of the task's files, or "" if it has none.
func (t task) file(name string) string {
	path := filepath.Join(t.dir, name)
	if _, err := os.Stat(path); err != nil {
		return ""
	}
	return path
}

// args returns the task's folder and the flags that both programs get for it.
func (t task) args() []string {
	if t.noisy {
		return []string{t.dir, "--noisy"}
	}
	return []string{t.dir}
}

// tasks lists the folders with examples that pass the filters.
func (c *config) tasks() ([]task, error) {
	only, errOnly := regexp.Compile(c.only)
	skip, errSkip := regexp.Compile(c.skip)
	folders, errDir := os.ReadDir(c.dir)
	listed, errList := readTSV(c.list, "name")
	if errors.Is(errList, fs.ErrNotExist) && c.kind == "all" {
		fmt.Printf("There is no %s, so no task is run with --noisy.\n", c.list)
		errList = nil
	}
	if err := errors.Join(errOnly, errSkip, errDir, errList); err != nil {
		return nil, err
	}
	var tasks []task
	for _, folder := range folders {
		about := listed[folder.Name()]
		t := task{
			name: folder.Name(), dir: filepath.Join(c.dir, folder.Name()),
			noisy: about["noisy"] == "yes", recursive: about["recursion"] == "yes" || about["invention"] == "yes",
		}
		wanted := c.kind == "all" || c.kind == "plain" && !t.recursive || c.kind == "recursive" && t.recursive
		if wanted && t.file("exs.pl") != "" && only.MatchString(t.name) && (c.skip == "" || !skip.MatchString(t.name)) {
			tasks = append(tasks, t)
		}
	}
	if len(tasks) == 0 {
		return nil, errors.New("no task passes -kind, -only and -skip")
	}
	return tasks, nil
}

// readTSV returns the rows of a file by their cell in the key column. A row holds its cells by heading.
func readTSV(path, key string) (map[string]map[string]string, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var headings []string
	rows := map[string]map[string]string{}
	for line := range strings.Lines(string(data)) {
		cells := strings.Split(strings.TrimRight(line, "\r\n"), "\t")
		if headings == nil {
			headings = cells
			continue
		}
		row := map[string]string{}
		for i, cell := range cells[:min(len(cells), len(headings))] {
			row[headings[i]] = cell
		}
		rows[row[key]] = row
	}
	return rows, nil
}

// readBaseline reads a peer's recorded results. An empty cell is zero.
func readBaseline(path string) (map[string]result, error) {
	rows, err := readTSV(path, "task")
	results := map[string]result{}
	for name, row := range rows {
		number := func(column string) float64 {
			n, _ := strconv.ParseFloat(row[column], 64)
			return n
		}
		r := result{
			status:  map[string]string{"finished": finished, "cpu_limit": stopped, "error": failed}[row["status"]],
			seconds: number("cpu_s"), megabytes: number("peak_mb"), size: int(number("size")),
			train: counts{tp: int(number("tp")), fn: int(number("fn")), tn: int(number("tn")), fp: int(number("fp"))},
		}
		fmt.Sscanf(row["test_tp/fn/tn/fp"], "%d/%d/%d/%d", &r.test.tp, &r.test.fn, &r.test.tn, &r.test.fp)
		results[name] = r
	}
	return results, err
}
