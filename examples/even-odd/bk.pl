% Two targets, each of which is defined by the other.
zero(0).
previous(N, M) :- N > 0, M is N - 1.
