// Package educe learns rules that people can read, explains them, and checks
// that people understood. It is the library behind the educe command.
//
// # Learning
//
// [Load] reads a source into a [Task]: a table, several related tables, a
// database, or a task for Popper, Aleph or Metagol. [FromRows] takes a table in
// memory. [Learn] finds a [Model] for it. Whatever a learner believed, the counts
// reported come from running the model. [Model.Kind] says what a model is:
//
//   - [TableKind]: a short list of rules that predicts a column.
//   - [PrologKind]: a logic program, which may be recursive and invent predicates.
//   - [FillKind]: a program that computes a column of text, from [Fill].
//   - [ForestKind]: a random forest, or a model of XGBoost, LightGBM or ONNX.
//   - [FunctionKind]: any Go function, from [FromFunction].
//
// With the zero [Options], Learn does a fixed amount of work at most, and so
// gives the same model on any machine and any number of threads. When its
// context ends it returns the best model so far, not an error.
//
// # Using a model
//
// [Model.Save] writes a model and [Open] reads it. To run one on other data, load
// that with LoadOptions.For set to the model. Then [Model.Test] scores it,
// [Model.Predict] and [Model.Apply] answer for the rows of a table, and
// [Model.Query] runs a Prolog goal. [Model.SQL] gives rules as a query.
//
// # Explaining
//
// [Model.Explain] answers a [Question] about a whole model, a row or a goal. The
// [Explanation] is a proof, a contrast, rules, or the shares of SHAP or LIME, with
// its measured qualities. [Model.Shares] does the last two for every row, and a
// [Casebook] holds a table in memory for many questions.
//
// [Model.Window] predicts whether teaching a model will help a person, and
// [Model.Study] makes the experiment that finds out.
//
// # Errors and goroutines
//
// A fault in the input is returned as a [Message] or several, each with its
// file and line; [Messages] extracts them. Goroutines may share Tasks and Models.
package educe
