// Package record holds what a study found, in the one tidy shape that the store
// gives, that is exported as CSV, and that a report reads.
package record

// Study is the people of a study and their responses.
type Study struct {
	Title    string
	Arms     []Arm
	Concepts []Concept
	People   []Person
}

// Arm is one group of a design. Effects compare arms by Explanation and by Order.
type Arm struct {
	Name string
	// Explanation is the form that the arm is shown, such as "rules" or "shap". It is empty for self-learning.
	Explanation string
	// Order names the curriculum. It is empty if the study has only one.
	Order string
}

// Concept is one thing that is taught and tested.
type Concept struct {
	Name string
	// Window is what the cognitive window predicts of explaining it, if known, and Because gives the reason.
	Window  Prediction
	Because string
	// Conditions are those of its rule, in words. Written answers are coded by them.
	Conditions []string
}

// Prediction is what explaining a concept is expected to do.
type Prediction string

// The empty Prediction is unknown.
const (
	Beneficial Prediction = "beneficial"
	NoEffect   Prediction = "no effect"
	Harmful    Prediction = "harmful"
)

// Person is someone who was given an arm, whether or not they answered anything.
type Person struct {
	ID, Arm string
	Status  Status
	// Excluded is the reason, under the design's rules, for leaving out a person. It is empty for one who is kept.
	Excluded  string
	Simulated bool
	// Aptitude is a score on a pre-test of something other than the concepts. It is nil if there was none.
	Aptitude  *float64
	Responses []Response
}

// Status says how far a person got.
type Status string

// Only those who Finished count in effects. Those who Abandoned or Withdrew count as dropout.
const (
	Finished  Status = "finished"
	Active    Status = "active"
	Abandoned Status = "abandoned"
	Withdrew  Status = "withdrew"
)

// Phase is a part of a session.
type Phase string

// A Written response is free text, and has no score.
const (
	Pre       Phase = "pre"
	Train     Phase = "train"
	Post      Phase = "post"
	Written   Phase = "written"
	Attention Phase = "attention"
)

// Response is one person's answer to one item.
type Response struct {
	Phase         Phase
	Concept, Item string
	// Answer is the option chosen, the labels typed with spaces between, or the written text. It is empty if time ran out.
	Answer string
	// Score is from 0 to 1. A written answer that justifies an earlier one has that one's score, or else NaN.
	Score float64
	// Seconds is the time to answer, and FeedbackSeconds the time spent on the feedback and explanation.
	Seconds, FeedbackSeconds float64
	// Probes are the conditions of the rule that someone could get this item wrong by ignoring, as on a near miss.
	// Broke are those of them that the answer given goes against.
	Probes, Broke []string
	// Weights, Labels and Comparisons describe a sorting item, as in "4 6 5", "A D C" and "A-D C-A".
	Weights, Labels, Comparisons string
	// Merge marks a sorting item whose input is two sorted runs, so that its comparisons show no sorting strategy.
	Merge bool
	// Strategy is a category that another program gave the comparisons. It is empty if none did.
	Strategy string
	// Code is a rater's count of the conditions that a written answer describes, and SecondCode is another rater's.
	Code, SecondCode *int
}
