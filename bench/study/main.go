// Command study measures how quickly educe study serve answers while many people
// take the Island Game at once, each on a connection of their own.
//
//	go run ./bench/study [-people 500] [-think 250ms]
package main

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/educe-ilp/educe/bench/harness"
	"github.com/educe-ilp/educe/internal/study/design"
	"github.com/educe-ilp/educe/internal/study/session"
)

func main() {
	educe := flag.String("educe", "", "the binary to measure (default: build this checkout)")
	study := flag.String("study", "examples/studies/island.yaml", "a study with no fruit to sort")
	people := flag.Int("people", 500, "how many take part at once")
	think := flag.Duration("think", 250*time.Millisecond, "the mean pause before each request; real people take some 10 s")
	flag.Parse()
	b := harness.Start(*educe)
	defer b.Close()

	store := filepath.Join(b.Scratch, "study.db")
	server := exec.Command(b.Educe, "study", "serve", *study, "--store", store, "--listen", "0", "--json")
	server.Stderr = os.Stderr
	output, err := server.StdoutPipe()
	harness.Check(err)
	harness.Check(server.Start())
	var started struct{ URL string }
	harness.Check(json.NewDecoder(output).Decode(&started))

	waits, failures := make([][]time.Duration, *people), make([]error, *people)
	begin := time.Now()
	var group sync.WaitGroup
	for i := range waits {
		group.Go(func() { waits[i], failures[i] = takePart(started.URL, i, *think) })
	}
	group.Wait()
	elapsed := time.Since(begin)
	harness.Check(server.Process.Kill())
	server.Wait() // it was killed
	for _, err := range failures {
		harness.Check(err)
	}

	kept, err := session.Records(store)
	harness.Check(err)
	responses := 0
	for _, p := range kept.People {
		responses += len(p.Responses)
	}
	all := slices.Concat(waits...)
	slices.Sort(all)
	at := func(share float64) float64 { return all[int(share*float64(len(all)-1))].Seconds() * 1000 }
	cpu := server.ProcessState.UserTime() + server.ProcessState.SystemTime()
	fmt.Printf("%d people, %d requests, %.0f a second, %d responses kept after a kill\n", *people, len(all), float64(len(all))/elapsed.Seconds(), responses)
	fmt.Printf("median %.1f ms, 99th percentile %.1f ms, slowest %.1f ms; %d µs of the server's CPU a request\n", at(0.5), at(0.99), at(1), cpu.Microseconds()/int64(len(all)))
}

// takePart goes from consent to the debrief, and returns how long each reply took.
func takePart(url string, person int, think time.Duration) (waits []time.Duration, err error) {
	client, random := http.Client{Transport: &http.Transport{}}, rand.New(rand.NewPCG(1, uint64(person)))
	action, request := "enrol", map[string]any{"token": fmt.Sprintf("%040d", person)}
	for {
		time.Sleep(time.Duration(random.Float64() * 2 * float64(think)))
		body, _ := json.Marshal(request) // it holds only strings and numbers
		sent := time.Now()
		response, err := client.Post(url+"api/"+action, "application/json", bytes.NewReader(body))
		if err != nil {
			return nil, err
		}
		var screen struct {
			Kind session.Kind
			Step int
			Item *design.Display
		}
		err = json.NewDecoder(response.Body).Decode(&screen)
		response.Body.Close()
		if waits = append(waits, time.Since(sent)); err != nil || response.StatusCode != http.StatusOK {
			return nil, fmt.Errorf("%s: %s, %v", action, response.Status, err)
		} else if screen.Kind == session.Debrief {
			return waits, nil
		}
		action, request["step"], request["answer"] = "answer", screen.Step, "It looked like the best move."
		if screen.Item != nil && screen.Item.Choices() != nil {
			request["answer"] = screen.Item.Choices()[0]
		}
	}
}
