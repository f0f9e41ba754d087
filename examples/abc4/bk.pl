:- consult('../deeplog-worlds').
