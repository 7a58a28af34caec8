// Package hltest tests Hyperlambda's forms against one another, and its sandbox, on random programs.
package hltest
