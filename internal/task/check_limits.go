package task

// The most that a reader accepts in a bias.
const (
	MaxArity = 64
	MaxLimit = 1000 // for variables, body literals and clauses
)
