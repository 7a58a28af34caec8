// Package hazards holds programs that have brought down other script engines, for the tests of the Go API and of the
// command.
package hazards

import (
	_ "embed"
	"fmt"
	"path"
	"regexp"
	"strconv"
	"strings"
	"text/template"

	"golang.org/x/tools/txtar"
)

//go:embed hazards.txtar
var archive []byte

// Hazard is a program, and how it must end.
type Hazard struct {
	// Name ends in the extension of its language. Input is JSON, or empty.
	Name, Source, Input string
	// Want matches the outcome: "ok: " and the result as JSON, or the kind of error, ": " and its message.
	Want *regexp.Regexp
}

// All returns the hazards. Size is how deep or long their data is, where that is a matter of choice.
func All(size int) (all []Hazard) {
	parsed := txtar.Parse(archive)
	templates := template.Must(template.New("").Delims("«", "»").Funcs(template.FuncMap{
		"repeat": func(count int, text string) string { return strings.Repeat(text, count) },
		"numbered": func(count int, pattern string) string {
			var text strings.Builder
			for i := range count {
				text.WriteString(strings.ReplaceAll(pattern, "#", strconv.Itoa(i)))
			}
			return text.String()
		},
		"stairs": func(count int, lines ...string) string {
			var text strings.Builder
			for i := range count {
				for _, line := range lines {
					fmt.Fprintf(&text, "%*s%s\n", 3*i, "", line)
				}
			}
			return text.String()
		},
		"tenth": func(n int) int { return n / 10 },
	}).Parse(string(parsed.Comment)))
	for _, section := range parsed.Files {
		var text strings.Builder
		if err := template.Must(templates.New(section.Name).Parse(string(section.Data))).Execute(&text, size); err != nil {
			panic(err)
		}
		if path.Ext(section.Name) == ".json" {
			all[len(all)-1].Input = text.String()
			continue
		}
		want, source, _ := strings.Cut(text.String(), "\n")
		all = append(all, Hazard{Name: section.Name, Source: source, Want: regexp.MustCompile("(?s)^(?:" + want + ")")})
	}
	return all
}
