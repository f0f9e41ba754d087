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

// Learn rules that predict a column, and apply them to new rows.
func Example() {
	ctx := context.Background()
	customers, err := educe.Load(ctx, "examples/churn/churn.csv", educe.LoadOptions{Target: "churned"})
	if err != nil {
		log.Fatal(err)
	}
	result, err := educe.Learn(ctx, customers, educe.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, rule := range result.Train.Rules {
		fmt.Println(rule.Text)
	}
	fmt.Printf("held out, %.1f%% are right\n", 100*result.Table.HeldOut.Accuracy)

	newcomers, err := educe.Load(ctx, "examples/churn/new.csv", educe.LoadOptions{For: result.Model})
	if err != nil {
		log.Fatal(err)
	}
	predictions, _, err := result.Model.Predict(ctx, newcomers, educe.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("the first new row:", predictions[0].Class)
	// Output:
	// If support_calls is at least 3 and contract is monthly, then churned is yes.
	// If days_since_login is at least 30 and autopay is no, then churned is yes.
	// If months is at most 3 and monthly_fee is at least 60, then churned is yes.
	// Otherwise, churned is no.
	// held out, 95.5% are right
	// the first new row: no
}

// Ask what would have to change for a row to get another answer.
func ExampleModel_Explain() {
	ctx := context.Background()
	model, err := educe.Open("testdata/churn.pl")
	if err != nil {
		log.Fatal(err)
	}
	customers, err := educe.Load(ctx, "examples/churn/new.csv", educe.LoadOptions{For: model})
	if err != nil {
		log.Fatal(err)
	}
	why, err := model.Explain(ctx, customers, educe.Question{Row: 1, As: "contrast"}, educe.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(why.Headline)
	// Output: For row 1, churned is no. It would be yes if months were 3 and monthly_fee were 60.
}

// Run a program in a database that has the table parent. The rules of a table are exported in the same way.
func ExampleModel_SQL() {
	model, err := educe.Open("testdata/grandparent.pl")
	if err != nil {
		log.Fatal(err)
	}
	query, err := model.SQL(context.Background(), educe.SQLOptions{Dialect: "sqlite"})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(query)
	// Output:
	// -- grandparent(A, B) :- parent(A, C), parent(C, B).
	// WITH "parent facts"(arg1, arg2) AS (SELECT * FROM "parent"),
	// "grandparent rules"(arg1, arg2) AS (
	//   SELECT t1.arg1, t2.arg2
	//   FROM "parent facts" AS t1, "parent facts" AS t2
	//   WHERE t2.arg1 = t1.arg2
	// )
	// SELECT DISTINCT * FROM "grandparent rules"
}

func ExampleFromRows() {
	ctx := context.Background()
	rows := [][]string{{"3", "no"}, {"12", "no"}, {"15", "no"}, {"17", "no"}, {"18", "yes"}, {"25", "yes"}, {"40", "yes"}, {"71", "yes"}}
	task, err := educe.FromRows(ctx, []string{"age", "votes"}, rows, educe.LoadOptions{Target: "votes"})
	if err != nil {
		log.Fatal(err)
	}
	result, err := educe.Learn(ctx, task, educe.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Train.Rules[0].Text)

	people, err := educe.FromRows(ctx, []string{"Age"}, [][]string{{"30"}, {"9"}}, educe.LoadOptions{For: result.Model})
	if err != nil {
		log.Fatal(err)
	}
	predictions, _, err := result.Model.Predict(ctx, people, educe.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, p := range predictions {
		fmt.Println(p.Class, "by rule", p.Rule)
	}
	// Output:
	// If age is at least 18, then votes is yes.
	// yes by rule 1
	// no by rule default
}
