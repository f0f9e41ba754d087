package educe

import (
	"context"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/educe-ilp/educe/internal/learn/fit"
	"github.com/educe-ilp/educe/internal/logic"
)

// endless is a kind of model whose learner reports one program, then works until it is stopped.
func endless(t *testing.T) kind {
	return kind{learn: func(scoring context.Context, _ *Task, _ Options, work fit.Options) (*Result, error) {
		best := logic.Program{Clauses: []logic.Clause{{Head: logic.Atom("yes")}}}
		if work.Progress != nil {
			work.Progress(fit.Result{Program: best})
		}
		runtime.GC()
		<-work.Budget.Context().Done()
		if scoring.Err() != nil {
			t.Error("no time was left for scoring")
		}
		return &Result{Model: &Model{model: program{best}}, Status: BestSoFar, Tested: work.Budget.Left()}, nil
	}}
}

func TestCancellingKeepsTheBestSoFar(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	var shown Progress
	r, err := endless(t).run(ctx, &Task{}, Options{Progress: func(p Progress) { shown = p; cancel() }})
	if err != nil || r.Status != BestSoFar || r.Tested != fit.DefaultEffort {
		t.Errorf("got %+v, %v", r, err)
	}
	if shown.Program != "yes.\n" || shown.Size != 1 {
		t.Errorf("progress showed %+v", shown)
	}
}

func TestDeadlineReplacesEffort(t *testing.T) {
	r, err := endless(t).run(t.Context(), &Task{}, Options{Deadline: time.Now().Add(time.Second)})
	if err != nil || r.Tested <= fit.DefaultEffort {
		t.Errorf("got %+v, %v", r, err)
	}
}

func TestMemoryCapStopsWithAWarning(t *testing.T) {
	held := make([]byte, 8<<20)
	r, err := endless(t).run(t.Context(), &Task{}, Options{Memory: 8 << 20})
	runtime.KeepAlive(held)
	if err != nil || len(r.Warnings) != 1 || !strings.Contains(r.Warnings[0].Text, "memory cap of 8 MB") {
		t.Errorf("got %+v, %v", r, err)
	}
}
