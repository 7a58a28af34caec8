package validators

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestStrictEnds(t *testing.T) {
	for pattern, want := range map[string]string{
		`^a$|(^b$)`: `^a\z|(^b\z)`, `\$\\$`: `\$\\\z`, `[$][^]$]$`: `[$][^]$]\z`, `(?im)^a$`: `(?im)^a$`, `a\`: `a\`,
	} {
		assert.Equal(t, want, strictEnds(pattern))
	}
}
