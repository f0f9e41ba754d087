package educe_test

import (
	"context"
	"fmt"
	"log"

	"github.com/educe-ilp/educe"
)

func ExampleLearn() {
	ctx := context.Background()
	task, err := educe.Load(ctx, "examples/trains", educe.LoadOptions{})
	if err != nil {
		log.Fatal(err)
	}
	result, err := educe.Learn(ctx, task, educe.Options{Cost: educe.Exact})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Status, "with", len(result.Train.Rules), "rules and", result.Size, "literals")
	fmt.Println("accuracy", result.Train.Accuracy)
	// Output:
	// optimal with 2 rules and 11 literals
	// accuracy 1
}

func ExampleModel_Test() {
	ctx := context.Background()
	model, err := educe.Open("testdata/grandparent.pl")
	if err != nil {
		log.Fatal(err)
	}
	unseen, err := educe.Load(ctx, "examples/grandparent", educe.LoadOptions{
		Examples: "examples/grandparent/test.pl",
		For:      model,
	})
	if err != nil {
		log.Fatal(err)
	}
	score, err := model.Test(ctx, unseen, educe.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(score.Right, "of", score.Examples, "right")
	// Output: 21 of 21 right
}

func ExampleModel_Query() {
	ctx := context.Background()
	model, err := educe.Open("testdata/grandparent.pl")
	if err != nil {
		log.Fatal(err)
	}
	family, err := educe.Load(ctx, "examples/grandparent", educe.LoadOptions{For: model})
	if err != nil {
		log.Fatal(err)
	}
	answers, err := model.Query(ctx, family, "grandparent(Who, hana)", educe.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, goal := range answers.Goals {
		fmt.Println(goal)
	}
	// Output:
	// grandparent(bea, hana)
	// grandparent(ben, hana)
}
