// Package educe learns rules that people can read.
//
// [Load] reads a source into a [Task]. [Learn] finds a [Model] for it, which can
// be saved, opened again with [Open], tested on other examples and queried.
// Whatever a learner believed, the counts reported come from running the model.
//
// With the zero [Options], Learn does a fixed amount of work at most, and so
// gives the same model on any machine and any number of threads. When its
// context ends it returns the best model so far, not an error.
//
// A fault in the input is returned as a [Message] or several, each with its
// file and line; [Messages] extracts them. Goroutines may share Tasks and Models.
package educe
