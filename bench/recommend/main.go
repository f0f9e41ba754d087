// Command recommend times the page of educe serve, for rules and for a forest.
// It asks for the explanations of random rows over HTTP, and picks one each time.
//
//	go run ./bench/recommend [-table FILE -target COLUMN]
package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"math/rand/v2"
	"net/http"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/educe-ilp/educe/bench/harness"
)

func main() {
	table := flag.String("table", "../shared/data/tables/adult.csv", "the table to learn from and serve")
	target := flag.String("target", "label", "its column to predict")
	rows := flag.Int("rows", 200, "how many rows to ask about")
	educe := flag.String("educe", "", "a binary to time in place of this checkout")
	flag.Parse()
	bench := harness.Start(*educe)
	defer bench.Close()
	fmt.Printf("%-7s %-8s %9s %9s %9s\n", "model", "request", "median ms", "95% ms", "worst ms")
	for _, method := range []string{"auto", "forest"} {
		model := filepath.Join(bench.Scratch, method)
		harness.Run(10*time.Minute, bench.Educe, "learn", *table, "--target", *target, "--method", method, "-o", model).Must()
		times := serve(exec.Command(bench.Educe, "serve", model, *table, "--json"), *rows)
		for _, request := range []string{"start", "rows", "offer", "choice"} {
			ms := slices.Sorted(slices.Values(times[request]))
			fmt.Printf("%-7s %-8s %9.1f %9.1f %9.1f\n", method, request, ms[len(ms)/2], ms[len(ms)*95/100], ms[len(ms)-1])
		}
	}
}

// serve starts a server, and returns the milliseconds that each kind of request took.
func serve(cmd *exec.Cmd, rows int) map[string][]float64 {
	times := map[string][]float64{}
	note := func(request string, started time.Time) {
		times[request] = append(times[request], time.Since(started).Seconds()*1000)
	}
	stdout, err := cmd.StdoutPipe()
	harness.Check(err)
	started := time.Now()
	harness.Check(cmd.Start())
	defer cmd.Wait()
	defer cmd.Process.Kill()
	var reply struct {
		URL          string
		Total, Offer int
	}
	harness.Check(json.NewDecoder(stdout).Decode(&reply))
	note("start", started)
	post := func(request, body string, args ...any) {
		defer note(request, time.Now())
		response, err := http.Post(reply.URL+request, "application/json", strings.NewReader(fmt.Sprintf(body, args...)))
		if err != nil || response.StatusCode != http.StatusOK {
			log.Panicln(request, response, err) // a panic, so that the server is stopped
		}
		defer response.Body.Close()
		harness.Check(json.NewDecoder(response.Body).Decode(&reply))
	}
	rng := rand.New(rand.NewPCG(1, 2))
	for range rows {
		row := 1 + rng.IntN(max(1, reply.Total))
		post("rows", `{"from": %d}`, row)
		post("offer", `{"row": %d}`, row)
		post("choice", `{"offer": %d, "place": 0}`, reply.Offer)
	}
	return times
}
