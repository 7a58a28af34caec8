// Package spelling finds the name that a misspelt one was meant to be.
package spelling

import (
	"strings"

	"github.com/agnivade/levenshtein"
)

// longest bounds the work for one name.
const longest = 100

// Nearest returns the first of the known names that are most like name, or "" if none is much like it.
func Nearest(name string, known []string) string {
	if len(name) > longest {
		return ""
	}
	nearest, bound := "", min(max(len(name)/3, 2), len(name)-1)+1
	for _, candidate := range known {
		if max(len(candidate)-len(name), len(name)-len(candidate)) >= bound {
			continue
		}
		if distance := levenshtein.ComputeDistance(strings.ToLower(name), strings.ToLower(candidate)); distance < bound {
			nearest, bound = candidate, distance
		}
	}
	return nearest
}
