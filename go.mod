module github.com/educe-ilp/educe

go 1.26
